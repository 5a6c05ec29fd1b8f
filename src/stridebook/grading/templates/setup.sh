#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"

apt-get update
apt-get install -y python3-pip libseccomp2
# The image's own Python may be older than 3.11, so uv supplies one.
python3 -m pip install --target ../tools uv
../tools/bin/uv venv --python 3.12 ../venv
../tools/bin/uv pip install --python ../venv -r torch.txt --index-url https://download.pytorch.org/whl/cpu
../tools/bin/uv pip install --python ../venv -r requirements.txt --compile-bytecode
