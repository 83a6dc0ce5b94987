//! Pictures, decoded and drawn again by the browser.

use base64::{Engine, prelude::BASE64_STANDARD};
use gannet_llm::Blob;
use gannet_webext::{self as api, ApiError};
use js_sys::{Array, Uint8Array};
use serde_json::json;
use wasm_bindgen::prelude::*;

/// Providers scale down what is larger, and refuse what is much larger.
const LONGEST_SIDE: f64 = 1568.0;
const MOST_BASE64_BYTES: usize = 2 << 20;

pub struct Canvas {
    pub width: f64,
    pub height: f64,
    /// Of the picture that it was drawn from.
    is_whole_size: bool,
    surface: OffscreenCanvas,
    brush: Brush,
}

/// The picture as every provider takes it.
pub async fn fitted(picture: Blob) -> Result<Blob, ApiError> {
    let canvas = Canvas::showing(&picture.base64, LONGEST_SIDE, LONGEST_SIDE).await?;
    let is_usual = [("image/png", "iVBOR"), ("image/jpeg", "/9j/")]
        .iter()
        .any(|(media_type, start)| picture.media_type == *media_type && picture.base64.starts_with(start));
    if is_usual && canvas.is_whole_size && picture.base64.len() <= MOST_BASE64_BYTES {
        Ok(picture)
    } else {
        canvas.jpeg().await
    }
}

impl Canvas {
    /// The picture on white, scaled down to fit.
    pub async fn showing(base64: &str, most_width: f64, most_height: f64) -> Result<Self, ApiError> {
        let bytes = BASE64_STANDARD.decode(base64).map_err(|error| ApiError(error.to_string()))?;
        let file = web_sys::Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(&bytes[..])))?;
        let picture: Picture = create_image_bitmap(&file).await?.unchecked_into();
        let scale = (most_width / picture.width()).min(most_height / picture.height()).min(1.0);
        let [width, height] = [picture.width(), picture.height()].map(|side| (side * scale).round().max(1.0));
        let surface = OffscreenCanvas::new(width, height)?;
        let canvas = Self { width, height, is_whole_size: scale >= 1.0, brush: surface.get_context("2d"), surface };
        canvas.fill("white", [0.0, 0.0, width, height]);
        canvas.brush.draw_image(&picture, 0.0, 0.0, width, height);
        Ok(canvas)
    }

    pub fn fill(&self, colour: &str, [left, top, right, bottom]: [f64; 4]) {
        self.brush.set_fill_style(colour);
        self.brush.fill_rect(left, top, right - left, bottom - top);
    }

    pub async fn jpeg(&self) -> Result<Blob, ApiError> {
        let jpeg = self.surface.convert_to_blob(api::to_js(&json!({ "type": "image/jpeg", "quality": 0.8 }))?).await?;
        let bytes = api::settled(jpeg.unchecked_into::<web_sys::Blob>().array_buffer().into()).await?;
        Ok(Blob {
            media_type: "image/jpeg".to_owned(),
            base64: BASE64_STANDARD.encode(Uint8Array::new(&bytes).to_vec()),
        })
    }
}

#[wasm_bindgen]
extern "C" {
    type Picture;
    type OffscreenCanvas;
    type Brush;

    #[wasm_bindgen(catch, js_name = createImageBitmap)]
    async fn create_image_bitmap(file: &web_sys::Blob) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, getter)]
    fn width(this: &Picture) -> f64;
    #[wasm_bindgen(method, getter)]
    fn height(this: &Picture) -> f64;

    #[wasm_bindgen(catch, constructor)]
    fn new(width: f64, height: f64) -> Result<OffscreenCanvas, JsValue>;
    #[wasm_bindgen(method, js_name = getContext)]
    fn get_context(this: &OffscreenCanvas, kind: &str) -> Brush;
    #[wasm_bindgen(catch, method, js_name = convertToBlob)]
    async fn convert_to_blob(this: &OffscreenCanvas, options: JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, js_name = drawImage)]
    fn draw_image(this: &Brush, picture: &Picture, x: f64, y: f64, width: f64, height: f64);
    #[wasm_bindgen(method, setter, js_name = fillStyle)]
    fn set_fill_style(this: &Brush, colour: &str);
    #[wasm_bindgen(method, js_name = fillRect)]
    fn fill_rect(this: &Brush, x: f64, y: f64, width: f64, height: f64);
}
