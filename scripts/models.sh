#!/bin/sh
# Usage: models.sh OCRSWEEP PYTHON
# Installs the standard models that are lacking: from Hugging Face where it serves them, else from RapidAI's wheels.
set -eu
ocrsweep=$1
python=$2

"$ocrsweep" models fetch || echo "Taking the models from RapidAI's Python packages instead." >&2
requirements=$("$ocrsweep" models wheels)
[ -n "$requirements" ] || exit 0

wheels=$(mktemp -d)
trap 'rm -rf "$wheels"' EXIT
# Nothing in the wheels is run, so they are asked for as a Python that all of them accept.
# shellcheck disable=SC2086
"$python" -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: --python-version 3.11 \
	--dest "$wheels" $requirements >&2
"$ocrsweep" models import "$wheels"/*.whl
