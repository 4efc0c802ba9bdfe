#!/bin/sh
# Usage: conda-prefix.sh ENVIRONMENT.yml PREFIX
# Installs an environment file into a prefix with micromamba, mamba or conda, fetching micromamba if there is none.
set -eu
environment=$1
prefix=$2
tools=$(cd "$(dirname "$0")/.." && pwd)/.tools

micromamba_release=2.9.0-0
micromamba_sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3

fetch_micromamba() {
	[ "$(uname -sm)" = "Linux x86_64" ] &&
		mkdir -p "$tools" &&
		curl -fsL --retry 2 -o "$tools/micromamba.part" \
			"https://github.com/mamba-org/micromamba-releases/releases/download/$micromamba_release/micromamba-linux-64" &&
		echo "$micromamba_sha256  $tools/micromamba.part" | sha256sum --check --status &&
		chmod +x "$tools/micromamba.part" &&
		mv "$tools/micromamba.part" "$tools/micromamba"
}

if cmp -s "$environment" "$prefix/.installed"; then
	exit 0
fi

installer=$(command -v micromamba || command -v mamba || command -v conda || echo "$tools/micromamba")
if [ "$installer" = "$tools/micromamba" ] && [ ! -x "$installer" ] && ! fetch_micromamba; then
	rm -f "$tools/micromamba.part"
	echo "Install micromamba, mamba or conda and run make again: none was found, and no verified micromamba could be fetched." >&2
	exit 1
fi

echo "Installing $environment into $prefix" >&2
# A CUDA build can then be installed where there is no driver, as in a container build.
export CONDA_OVERRIDE_CUDA="${CONDA_OVERRIDE_CUDA-13.0}"
if [ -d "$prefix/conda-meta" ]; then
	rm -f "$prefix/.installed"
	# A new package may need another Python than the one that came with the old.
	MAMBA_NO_PY_PIN=true "$installer" env update --quiet --prune --prefix "$prefix" --file "$environment" </dev/null >&2 || {
		# micromamba's update fails without a word, and its create says why.
		echo "$prefix could not be updated to $environment: delete it and run make again." >&2
		exit 1
	}
else
	"$installer" env create --quiet --yes --prefix "$prefix" --file "$environment" >&2
fi
cp "$environment" "$prefix/.installed"
