#!/usr/bin/env bash
# Fetches the apps of others that tests/tests/e2e/acting/apps.rs works in. Afterwards, with dist/ built:
#
#   cargo test --test e2e acting::apps -- --ignored
set -euo pipefail
cd "$(dirname "$0")/../.."

mkdir -p target/apps/editors
cp tests/apps/editors.html target/apps/editors/index.html
cd target/apps

python3 -m venv python
python/bin/pip install --quiet 'django==5.2.*'

echo '{}' >package.json
npm install --silent --ignore-scripts esbuild todomvc@0.1.1 react@19 react-dom@19 lexical @lexical/rich-text \
  prosemirror-{model,state,view,keymap,commands,schema-basic}
npx esbuild --bundle --format=esm --minify --log-level=error --outfile=editors/libraries.js <<'END'
export { createElement, useState } from "react";
export { createRoot } from "react-dom/client";
export { createEditor, $getRoot } from "lexical";
export { registerRichText } from "@lexical/rich-text";
export { EditorState } from "prosemirror-state";
export { EditorView } from "prosemirror-view";
export { keymap } from "prosemirror-keymap";
export { baseKeymap } from "prosemirror-commands";
export { schema } from "prosemirror-schema-basic";
END
