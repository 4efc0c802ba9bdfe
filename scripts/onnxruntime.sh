#!/bin/sh
# Usage: onnxruntime.sh PACKAGE==VERSION PREFIX
# Puts the C libraries of one of ONNX Runtime's own Python packages into the prefix, in place of any other's.
set -eu
requirement=$1
prefix=$2
library=$prefix/lib/libonnxruntime.so.1
stamp=$prefix/lib/.onnxruntime
# The size shows whether something else, such as an older checkout's set-up, has replaced the library since.
installed() { echo "$requirement $(stat -c %s "$library")"; }
[ ! -f "$library" ] || [ "$(cat "$stamp" 2>/dev/null)" != "$(installed)" ] || exit 0

echo "Installing $requirement into $prefix" >&2
wheel=$(mktemp -d)
trap 'rm -rf "$wheel"' EXIT
# No Python code of it is run, so it is asked for as a Python that it has a build for.
"$prefix/bin/python" -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: --python-version 3.14 \
	--dest "$wheel" "$requirement" >&2
"$prefix/bin/python" -m zipfile --extract "$wheel"/*.whl "$wheel"

cd "$wheel/onnxruntime"
rm -f "$stamp" "$prefix"/lib/libonnxruntime* capi/*tensorrt*
install -m 755 capi/libonnxruntime.so.* "$library"
install -m 755 capi/libonnxruntime_providers_*.so "$prefix/lib"
install -D -m 644 -t "$prefix/share/licenses/onnxruntime" LICENSE ThirdPartyNotices.txt
installed >"$stamp"
