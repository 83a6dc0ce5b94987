//! Images, judged by their content, and the smaller copies that models accept.

use std::io::Cursor;

use base64::{Engine, prelude::BASE64_STANDARD};
use gannet_llm::Blob;
use gannet_protocol::web::WebError;
use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult, Limits, Rgb, RgbImage, Rgba,
    codecs::jpeg::JpegEncoder,
};

use super::http::MEGABYTE;

/// A few kilobytes of PNG can unpack to gigabytes.
const MAX_DECODED_MEGABYTES: usize = 400;
/// Providers scale longer sides down themselves, and refuse more than 5 MB of base64.
const MODEL_SIDE: u32 = 1568;
const MODEL_BYTES: usize = 3 * MEGABYTE;

#[derive(Debug)]
pub struct Picture {
    pub bytes: Vec<u8>,
    pub media_type: &'static str,
}

impl Picture {
    /// Returns the picture, and a copy for models if they would refuse the picture itself.
    pub(super) fn recognise(bytes: Vec<u8>) -> Result<(Self, Option<Self>), WebError> {
        use ImageFormat::{Gif, Jpeg, Png, WebP};
        let Ok(format @ (Jpeg | Png | WebP | Gif)) = image::guess_format(&bytes) else {
            return Err(WebError::NotAnImage);
        };
        let copy = decode(&bytes, format).and_then(|image| {
            // Some providers take neither GIF nor WebP.
            let suits = matches!(format, Jpeg | Png) && bytes.len() <= MODEL_BYTES && fits(&image);
            (!suits).then(|| jpeg_of(image)).transpose()
        });
        match copy {
            Ok(copy) => Ok((Self { bytes, media_type: format.to_mime_type() }, copy)),
            Err(ImageError::Limits(_)) => Err(WebError::TooLarge { megabytes: MAX_DECODED_MEGABYTES }),
            Err(_) => Err(WebError::NotAnImage),
        }
    }
}

impl From<Picture> for Blob {
    fn from(Picture { bytes, media_type }: Picture) -> Self {
        Self { media_type: media_type.to_owned(), base64: BASE64_STANDARD.encode(bytes) }
    }
}

fn decode(bytes: &[u8], format: ImageFormat) -> ImageResult<DynamicImage> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some((MAX_DECODED_MEGABYTES * MEGABYTE) as u64);
    limits.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

fn fits(image: &DynamicImage) -> bool {
    image.width().max(image.height()) <= MODEL_SIDE
}

/// Transparent parts become white, as on a page: on black, a black logo would vanish.
fn jpeg_of(image: DynamicImage) -> ImageResult<Picture> {
    let small = if fits(&image) { image } else { image.thumbnail(MODEL_SIDE, MODEL_SIDE) }.into_rgba8();
    let opaque = RgbImage::from_fn(small.width(), small.height(), |x, y| {
        let Rgba([colours @ .., alpha]) = small[(x, y)];
        Rgb(colours.map(|colour| 255 - (u16::from(255 - colour) * u16::from(alpha) / 255) as u8))
    });
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, 85).encode_image(&opaque)?;
    Ok(Picture { bytes, media_type: "image/jpeg" })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blank(width: u32, height: u32, format: ImageFormat) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        DynamicImage::new_rgba8(width, height).write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    #[test]
    fn four_formats_are_known_by_content_and_kept_as_they_are() {
        for (media_type, copied) in
            [("image/jpeg", false), ("image/png", false), ("image/webp", true), ("image/gif", true)]
        {
            let bytes = blank(8, 8, ImageFormat::from_mime_type(media_type).unwrap());
            let (picture, copy) = Picture::recognise(bytes.clone()).unwrap();
            assert_eq!((picture.media_type, picture.bytes, copy.is_some()), (media_type, bytes, copied));
        }
    }

    #[test]
    fn a_model_gets_a_long_picture_smaller_and_on_white() {
        let (_, copy) = Picture::recognise(blank(2 * MODEL_SIDE, 8, ImageFormat::Png)).unwrap();
        let copy = image::load_from_memory(&copy.unwrap().bytes).unwrap().into_rgb8();
        assert_eq!((copy.dimensions(), copy[(0, 0)]), ((MODEL_SIDE, 4), Rgb([255; 3])));
    }

    #[test]
    fn other_formats_and_broken_files_are_refused() {
        let png = blank(64, 64, ImageFormat::Png);
        for bytes in
            [b"", &b"<svg xmlns='http://www.w3.org/2000/svg'/>"[..], b"BM\0\0\0\0", b"GIF89a<script>", &png[..45]]
        {
            assert_eq!(Picture::recognise(bytes.to_vec()).unwrap_err(), WebError::NotAnImage);
        }
    }

    #[test]
    fn a_small_file_that_claims_a_vast_canvas_is_not_unpacked() {
        let mut gif = blank(1, 1, ImageFormat::Gif);
        gif[6..10].fill(0xff);
        assert_eq!(Picture::recognise(gif).unwrap_err(), WebError::TooLarge { megabytes: MAX_DECODED_MEGABYTES });
    }
}
