//! The worker that reads one file. `extension/pdf-worker.js` loads it.

/// The reading, or the reason why there is none, as JSON.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn read(bytes: &[u8], content_type: Option<String>, url: Option<String>) -> Option<String> {
    let (content_type, url) = (content_type.as_deref(), url.and_then(|url| url.parse().ok()));
    let reading = if gannet_page::reader::is_pdf(bytes, content_type) {
        gannet_pdf::read(bytes, url).map_err(|error| error.to_string())
    } else {
        gannet_page::Reading::from_bytes(bytes, content_type, url).map_err(|error| error.to_string())
    };
    serde_json::to_string(&reading).ok()
}

fn main() {}
