#!/usr/bin/env bash
# Usage: bundle.sh OCRSWEEP NATIVE FOLDER
# Makes FOLDER, which holds all that ocrsweep needs but glibc and the NVIDIA driver, and runs wherever it is moved.
set -euo pipefail
shopt -s nullglob
ocrsweep=$1
native=$(realpath "$2")
bundle=$3
licences=$bundle/share/licenses

mkdir -p "$bundle"/{bin,lib,share/ocrsweep} "$licences"
copied=()

# copy_library NAME copies a library under the name that the loader asks for, and then those that it needs.
copy_library() {
	local real file
	case $1 in
	ld-linux* | lib[cm].so.6 | libdl.so.2 | libpthread.so.0 | librt.so.1 | libresolv.so.2 | libutil.so.1 | libmvec.so.1 | libcuda.so.1) return ;;
	esac
	[ ! -e "$bundle/lib/$1" ] || return 0
	real=$native/lib/$1
	[ -e "$real" ] || real=$(find "$native/lib" -name "$1" -print -quit)
	if [ -z "$real" ]; then
		echo "bundle.sh: $1 is needed, and is neither in $native/lib nor part of glibc" >&2
		exit 1
	fi
	real=$(realpath "$real")
	file=${real##*/}
	[ "$file" = "$1" ] || ln -s "$file" "$bundle/lib/$1"
	[ ! -e "$bundle/lib/$file" ] || return 0
	cp "$real" "$bundle/lib/$file"
	copied+=("${real#"$native"/}")
	# Most already look beside themselves, and are left as their makers built them.
	[[ :$(patchelf --print-rpath "$real"): =~ :\$ORIGIN(/\.?)?: ]] || patchelf --force-rpath --set-rpath "\$ORIGIN" "$bundle/lib/$file"
	copy_needed "$real"
}

copy_needed() {
	local names name
	names=$(patchelf --print-needed "$1")
	for name in $names; do copy_library "$name"; done
}

# DT_RPATH outranks LD_LIBRARY_PATH, so another Tesseract on that path cannot take the place of this one.
cp "$ocrsweep" "$bundle/bin/ocrsweep"
patchelf --force-rpath --set-rpath "\$ORIGIN/../lib" "$bundle/bin/ocrsweep"
copy_needed "$ocrsweep"

# These are opened while running: ONNX Runtime, its providers, cuFFT, cuDNN's parts and the compiler that cuDNN calls.
copy_library libonnxruntime.so.1
for library in "$native"/lib/{libonnxruntime_providers_*.so,libcudnn*.so.9,libcufft.so.??,libnvrtc.so.??,libnvrtc-builtins.so.??.?}; do
	copy_library "${library##*/}"
done

cp -RL "$native/share/tessdata" "$bundle/share/"
cp -RL "${OCRSWEEP_MODELS:-$native/share/ocrsweep/models}" "$bundle/share/ocrsweep/models"

mkdir -p "$bundle"/share/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}
"$bundle/bin/ocrsweep" completion bash >"$bundle/share/bash-completion/completions/ocrsweep"
"$bundle/bin/ocrsweep" completion zsh >"$bundle/share/zsh/site-functions/_ocrsweep"
"$bundle/bin/ocrsweep" completion fish >"$bundle/share/fish/vendor_completions.d/ocrsweep.fish"

# field NAME RECORD reads a string from conda's record of a package.
field() { sed -n "s/^ *\"$1\": \"\(.*\)\",\{0,1\}$/\1/p" "$2" | head -n 1; }

records=("$native"/conda-meta/*.json)
grep -lF "$(printf '"%s"\n' "${copied[@]}")" "${records[@]}" | while read -r record; do
	package=$(basename "$record" .json)
	printf '%s\t%s\n' "$package" "$(field license "$record")" >>"$licences/packages.tsv"
	info=$(field extracted_package_dir "$record")/info
	[ -d "$info" ] || echo "bundle.sh: $package has left conda's package cache, so its licence is named without its text" >&2
	[ ! -d "$info/licenses" ] || cp -RL "$info/licenses" "$licences/$package"
done
# GCC's runtime libraries keep their licence in the prefix.
[ ! -d "$native/share/licenses" ] || cp -RL "$native/share/licenses/." "$licences"
go list -deps -f '{{with .Module}}{{.Path}} {{.Dir}}{{else}}go {{.Root}}{{end}}' ./cmd/ocrsweep | sort -u | while read -r module folder; do
	for text in "$folder"/{LICEN[CS]E,COPYING,NOTICE}*; do
		[ ! -f "$text" ] || install -D -m 644 -t "$licences/go/$module" "$text"
	done
done
install -D -m 644 -t "$licences/onnx" internal/onnx/onnxpb/LICENSE
printf '%s\t%s\n' onnxruntime MIT onnx.proto Apache-2.0 'models (PaddlePaddle, RapidAI)' Apache-2.0 >>"$licences/packages.tsv"

chmod -R u+w,a+rX "$bundle"
"$bundle/bin/ocrsweep" doctor >/dev/null
