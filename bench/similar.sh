#!/usr/bin/env bash
# bench/similar.sh: finds the copies among 3,000 answers. `make bench` builds bench/similar.c for it.
set -euo pipefail
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

"$(dirname "$CUTOR")/bench/similar"
echo "The goal is under 10 s."
