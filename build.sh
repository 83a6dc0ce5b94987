#!/usr/bin/env bash
# Builds, runs and tests Gannet.
set -euo pipefail
cd "$(dirname "$0")"

wasm=wasm32-unknown-unknown
wasm_packages=(-p gannet-app -p gannet-browser -p gannet-pdf)
modules=(gannet-app gannet-runner gannet-pdf-worker)

# Unoptimised and without zips, for working on Gannet. Modules that are named are the only ones rebuilt.
dev() {
  [ $# -eq 0 ] || modules=("$@")
  cargo build --target $wasm "${wasm_packages[@]}" "${modules[@]/#/--bin=}"
  cargo build --bin gannet --bin gannet-pack
  local built=("${modules[@]/#/target/$wasm/debug/}")
  target/debug/gannet-pack dist "${built[@]/%/.wasm}"
  cp -f target/debug/gannet dist/gannet
}

case "${1:-}" in
  dev) dev "${@:2}" ;;
esac
