#!/bin/sh
# Usage: install.sh OCRSWEEP NATIVE PREFIX
# Installs a bundle as PREFIX/lib/ocrsweep, where its libraries cannot shadow the system's, and links to it.
set -eu
prefix=$3
case $prefix in "~"/*) prefix=$HOME/${prefix#*/} ;; esac
home=$prefix/lib/ocrsweep

mkdir -p "$prefix/lib"
staging=$(mktemp -d "$prefix/lib/.ocrsweep.XXXXXX")
trap 'rm -rf "$staging"' EXIT
"$(dirname "$0")/bundle.sh" "$1" "$2" "$staging/new"

if [ -d "$home" ]; then
	# Models and languages that were added to the old installation stay.
	(cd "$home" && find share/ocrsweep/models share/tessdata -type f -o -type l) | while read -r file; do
		[ -e "$staging/new/$file" ] || { mkdir -p "$(dirname "$staging/new/$file")" && cp -P "$home/$file" "$staging/new/$file"; }
	done
	mv "$home" "$staging/old"
fi
mv "$staging/new" "$home"

for file in bin/ocrsweep share/bash-completion/completions/ocrsweep share/zsh/site-functions/_ocrsweep share/fish/vendor_completions.d/ocrsweep.fish; do
	mkdir -p "$(dirname "$prefix/$file")"
	ln -sfr "$home/$file" "$prefix/$file"
done
echo "Installed $prefix/bin/ocrsweep" >&2
