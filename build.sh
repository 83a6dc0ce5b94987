#!/usr/bin/env bash
# Builds, runs and tests Gannet.
set -euo pipefail
cd "$(dirname "$0")"

usage="usage: ./build.sh [COMMAND]

  (none)            Build dist/: the gannet program, both extensions, their zips and an archive
  run [OPTION...]   Build, register the native host, and run \`gannet open OPTION...\`
  test [FILTER...]  Run the lints and all tests, or only the tests that match
  lint              Run the lints
  bench [NAME...]   Run the benchmarks, or only the comparisons with the peers that are named
  bench arena ...   Run tasks in whole web apps against your model: see docs/arena.md
  fuzz [SECONDS]    Fuzz each parser for that long [default: 120]
  dev [MODULE...]   Build dist/ unoptimised. WASM modules that are named are the only ones rebuilt

Each installs what it lacks, and says so first."

target=${CARGO_TARGET_DIR:-$PWD/target}
tools=$target/tools
export PATH=$PATH:$tools/bin

wasm=wasm32-unknown-unknown
wasm_packages=(-p gannet-app -p gannet-browser -p gannet-files -p gannet-webext)
modules=(gannet-app gannet-engine gannet-file-worker)

say() { printf '==> %s\n' "$*" >&2; }
fail() { printf 'error: %s\n' "$*" >&2 && exit 1; }
has() { command -v "$1" >/dev/null; }

# Takes pairs of a program or file, and the Debian package that brings it.
need_packages() {
  local missing=() sudo=
  while [ $# -gt 0 ]; do
    has "$1" || [[ $1 = /* && -e $1 ]] || missing+=("$2")
    shift 2
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  has apt-get || fail "these are missing: ${missing[*]}. Install them, then run this again"
  say "Installing with apt-get: ${missing[*]}"
  [ "$(id -u)" -eq 0 ] || sudo=sudo
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}

# Takes a program, which comes from conda-forge if it can, and the command that installs it otherwise.
need_tool() {
  has "$1" && return
  say "Installing $1"
  if has micromamba && micromamba create --quiet --yes --prefix "$tools/$1" --channel conda-forge "$1"; then
    mkdir -p "$tools/bin"
    ln -sf "$tools/$1/bin/$1" "$tools/bin"
  else
    "${@:2}"
  fi
}

need_rust() {
  has cargo || fail "Rust is missing. Install it with rustup, then run this again"
  need_packages cc build-essential
  [ -d "$(rustc --print target-libdir --target $wasm)" ] && return
  has rustup || fail "Rust's $wasm target is missing. Install it, then run this again"
  say "Installing Rust's $wasm target"
  rustup target add $wasm
}

need_linters() {
  need_packages shellcheck shellcheck c++ g++
  need_tool docker-compose need_packages docker-compose docker-compose
  if ! cargo clippy --version >/dev/null 2>&1 || ! cargo fmt --version >/dev/null 2>&1; then
    say "Installing Clippy and rustfmt"
    rustup component add clippy rustfmt
  fi
  need_node_modules .
}

# Takes the folder of a package.json.
need_node_modules() {
  need_packages node nodejs npm npm
  [ "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ] && return
  say "Installing into $1/node_modules"
  (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund --loglevel error)
}

need_browsers() {
  local firefox=firefox-esr
  has $firefox || ! has firefox || firefox=firefox
  need_packages chromium chromium chromedriver chromium-driver $firefox firefox-esr \
    Xvfb xvfb x11vnc x11vnc /usr/share/novnc novnc script bsdutils openssl openssl python3 python3
  need_tool geckodriver cargo install geckodriver --root "$tools"
}

# These three take a Cargo profile.
compile_modules() {
  cargo build --profile "$1" --target $wasm "${wasm_packages[@]}" "${modules[@]/#/--bin=}"
}

pack_extension() {
  local built=("${modules[@]/#/$target/$wasm/${1/dev/debug}/}")
  "$target/debug/gannet-pack" dist "${@:2}" "${built[@]/%/.wasm}"
}

place_program() {
  # A new file, because a browser may be running the old one.
  rm -f dist/gannet
  cp "$target/${1/dev/debug}/gannet" dist/gannet
}

# Takes the profiles of the extension and of the program, which carries the extension inside it.
build_all() {
  compile_modules "$1"
  cargo build --bin gannet-pack
  pack_extension "$1" --zip
  export GANNET_EXTENSION=$PWD/dist
  cargo build --profile "$2" --bin gannet
  place_program "$2"
  tar -czf "dist/gannet-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m).tar.gz" LICENSE -C dist gannet
}

open_browser() {
  dist/gannet install >/dev/null 2>&1 || dist/gannet install
  say "Registered the native host"
  if [[ $(uname -s) = Linux && -z ${DISPLAY:-}${WAYLAND_DISPLAY:-} && " $* " != *" --headless "* ]]; then
    say "Gannet is built, but there is no display to open a browser on. Run one of these instead:
      dist/gannet serve                  a browser that you watch from a web page
      dist/gannet run TASK --url URL     one task, without a window
      dist/gannet read URL               a page as Markdown"
    return
  fi
  exec dist/gannet open "$@"
}

need_any_browser() {
  local browser
  for browser in "${GANNET_CHROMIUM:-}" "${GANNET_FIREFOX:-}" chromium{,-browser} google-chrome{,-stable} \
    microsoft-edge brave{,-browser} firefox{,-esr}; do
    has "$browser" && return
  done
  [ "$(uname -s)" != Linux ] || need_packages chromium chromium
}

lint() {
  say "Linting"
  cargo fmt --all --check
  shellcheck build.sh .ci/run
  npm run --silent lint
  npx dockerfile-utils lint native-host/docker/Dockerfile
  docker-compose --file - --project-directory . config --quiet < <(sed 's/env_file: .env$/&.example/' compose.yaml)
  cargo clippy --all-targets --features gannet-fuzz/libfuzzer,gannet-page/peers -- --deny warnings
  cargo clippy --target $wasm "${wasm_packages[@]}" --all-targets -- --deny warnings
}

run_tests() {
  # First, so that the output ends with why a browser test failed.
  cargo test --doc --quiet -- "$@"
  # Each end-to-end test runs a browser, and more than two at once only slow each other down.
  RUST_TEST_THREADS=2 cargo test --tests --no-fail-fast -- "$@"
}

bench() {
  # It spends the user's tokens, so it runs only when named.
  if [ "${1:-}" = arena ]; then
    python3 -c 'import requests' 2>/dev/null || need_packages /usr/lib/python3/dist-packages/requests python3-requests
    cargo bench --profile dev --bench arena -- "${@:2}"
    return
  fi
  need_node_modules .
  need_node_modules tests/peers
  [ -f "$(rustup doc --path)" ] || rustup component add rust-docs
  node tests/peers/main.mjs "$@"
  [ $# -eq 0 ] || return 0
  need_packages pip3 python3-pip
  [ -d "$tools/miniwob" ] || pip3 install --quiet --no-deps --target "$tools/miniwob" miniwob==1.1.0
  cargo bench -p gannet-page --features peers --bench reader
  # These only drive dist/, so they need no optimising themselves.
  cargo bench --profile dev --bench streaming --bench miniwob
}

# What it learns stays under target/. What it finds goes to the seeds, which `cargo test` replays.
fuzz() {
  local seeds name
  need_packages c++ g++
  has cargo-fuzz || cargo install cargo-fuzz --locked --root "$tools"
  for seeds in tests/fuzz/seeds/*; do
    name=${seeds##*/}
    say "Fuzzing $name"
    mkdir -p "$target/corpus/$name"
    # Sanitizers need nightly Rust, and would look for what safe code cannot do.
    cargo fuzz run --fuzz-dir tests/fuzz --features libfuzzer --sanitizer none "$name" "$target/corpus/$name" "$seeds" \
      -- -max_total_time="$1" -timeout=10 -artifact_prefix="$seeds/" -verbosity=0 -print_final_stats=1
  done
}

command=${1:-release}
[ $# -eq 0 ] || shift
case $command in
  release)
    need_rust
    build_all wasm release
    say "Built dist/. Start it with ./build.sh run, or dist/gannet open"
    ;;
  run)
    need_any_browser
    need_rust
    build_all wasm release
    open_browser "$@"
    ;;
  test)
    need_rust
    need_linters
    need_browsers
    [ $# -gt 0 ] || lint
    build_all dev dev
    [ $# -gt 0 ] || npx addons-linter dist/gannet-firefox.zip
    run_tests "$@"
    ;;
  lint)
    need_rust
    need_linters
    lint
    ;;
  bench)
    need_rust
    need_browsers
    build_all wasm release
    bench "$@"
    ;;
  fuzz)
    need_rust
    fuzz "${1:-120}"
    ;;
  dev)
    need_rust
    [ $# -eq 0 ] || modules=("$@")
    compile_modules dev
    cargo build --bin gannet --bin gannet-pack
    pack_extension dev
    place_program dev
    ;;
  help | -h | --help) echo "$usage" ;;
  *) echo "$usage" >&2 && exit 2 ;;
esac
