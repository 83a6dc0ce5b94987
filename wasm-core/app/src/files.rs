//! Files that come from the user's disk and go to it.

use base64::{Engine, engine::general_purpose::STANDARD};
use gannet_llm::{Blob, is_picture};
use gannet_protocol::link::File;
use gloo::timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{BlobPropertyBag, FileList, HtmlAnchorElement, Url};

const MAX_MEGABYTES: u32 = 20;
const MAX_NAME_CHARS: usize = 60;

/// Text that was selected on a page travels as a file, so that it never counts as the user's words.
pub const SELECTION: &str = "selection.txt";

pub fn selection(text: &str) -> File {
    File { name: SELECTION.into(), content: Blob { media_type: "text/plain".into(), base64: STANDARD.encode(text) } }
}

pub fn text_of(blob: &Blob) -> String {
    String::from_utf8_lossy(&STANDARD.decode(&blob.base64).unwrap_or_default()).into_owned()
}

/// An address for a picture, good until it is revoked.
pub fn picture_address(blob: &Blob) -> Option<String> {
    let bytes = STANDARD.decode(&blob.base64).ok().filter(|_| is_picture(&blob.media_type))?;
    address(&bytes, &blob.media_type)
}

pub fn listed(list: Option<FileList>) -> Vec<web_sys::File> {
    list.map(|list| (0..list.length()).filter_map(|index| list.get(index)).collect()).unwrap_or_default()
}

pub async fn attach(file: web_sys::File) -> Result<File, String> {
    if file.size() > f64::from(MAX_MEGABYTES << 20) {
        return Err(t!("file_too_large", file.name(), MAX_MEGABYTES));
    }
    let buffer = JsFuture::from(file.array_buffer()).await.map_err(|_| t!("file_unreadable", file.name()))?;
    let media_type = Some(file.type_()).filter(|known| !known.is_empty());
    let content = Blob {
        media_type: media_type.unwrap_or_else(|| "application/octet-stream".into()),
        base64: STANDARD.encode(Uint8Array::new(&buffer).to_vec()),
    };
    Ok(File { name: file.name(), content })
}

pub async fn read_text(file: web_sys::File) -> Result<String, String> {
    let text = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string());
    text.ok_or_else(|| t!("file_unreadable", file.name()))
}

pub async fn read_text_up_to(file: web_sys::File, bytes: usize) -> Result<String, String> {
    if file.size() > bytes as f64 { Err(t!("file_too_large", file.name(), bytes >> 20)) } else { read_text(file).await }
}

/// Offers `text` as a download that is named after `title`.
pub fn save(title: &str, extension: &str, text: &str) {
    let Some(address) = address(text.as_bytes(), "application/octet-stream") else { return };
    let Ok(link) = document().create_element("a") else { return };
    let link: HtmlAnchorElement = link.unchecked_into();
    link.set_href(&address);
    link.set_download(&format!("{}.{extension}", file_stem(title)));
    link.click();
    // The browser reads the address some time after the click.
    Timeout::new(60_000, move || Url::revoke_object_url(&address).unwrap_or_default()).forget();
}

pub fn file_stem(title: &str) -> String {
    let words: Vec<_> = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "gannet".into() } else { words.join("-").chars().take(MAX_NAME_CHARS).collect() }
}

fn address(bytes: &[u8], media_type: &str) -> Option<String> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let parts = Array::of1(&Uint8Array::from(bytes));
    let blob = web_sys::Blob::new_with_u8_array_sequence_and_options(&parts, &options).ok()?;
    Url::create_object_url_with_blob(&blob).ok()
}
