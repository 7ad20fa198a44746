//! SVG to PNG, by the browser's own renderer.

use gloo::file::{Blob, ObjectUrl};
use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{HtmlImageElement, OffscreenCanvas, OffscreenCanvasRenderingContext2d};

/// Twice the picture's own size stays sharp on a slide.
const SCALE: u32 = 2;

pub async fn png(svg: &str) -> Result<Vec<u8>, JsValue> {
    let url = ObjectUrl::from(Blob::new_with_options(svg, Some("image/svg+xml")));
    let image = HtmlImageElement::new()?;
    image.set_src(&url);
    image.decode().await?;
    let (width, height) = (image.natural_width() * SCALE, image.natural_height() * SCALE);
    let canvas = OffscreenCanvas::new(width, height)?;
    let context: OffscreenCanvasRenderingContext2d =
        canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(
        &image,
        0.0,
        0.0,
        width.into(),
        height.into(),
    )?;
    let file: web_sys::Blob = canvas.convert_to_blob()?.await?.unchecked_into();
    Ok(Uint8Array::new(&file.array_buffer().await?).to_vec())
}
