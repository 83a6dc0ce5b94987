//! The worker that reads one file. `extension/file-worker.js` loads it.

/// Takes a `Source`, and gives the reading or the reason why there is none, both as JSON. A locked file has no reason.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn read(bytes: &[u8], source: &str) -> Option<String> {
    use gannet_files::{FileError, Source};
    let reading = match serde_json::from_str::<Source>(source).ok()?.read(bytes) {
        Ok(parsed) => Ok(parsed.reading),
        Err(FileError::Locked) => Err(None),
        Err(error) => Err(Some(error.to_string())),
    };
    serde_json::to_string(&reading).ok()
}

fn main() {}
