//! SVG to pixels, by the browser's own renderer. Errors are sentences for the user.

use gloo::file::{Blob, ObjectUrl};
use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{HtmlImageElement, OffscreenCanvas, OffscreenCanvasRenderingContext2d};

/// Twice the picture's own size stays sharp on a slide.
const PNG_SCALE: u32 = 2;
const FORBIDDEN: &str = "This site’s content security policy keeps the browser from making a PNG or GIF. \
    Save an SVG, or have `img-src 'self' blob:` added to the policy.";
const TOO_LARGE: &str =
    "The browser could not make a picture of this size. Save an SVG, or choose a smaller size.";

pub async fn png(svg: &str) -> Result<Vec<u8>, &'static str> {
    let image = loaded(svg).await?;
    let encode = async {
        let canvas = drawn(&image, PNG_SCALE)?.canvas();
        let file: web_sys::Blob = canvas.convert_to_blob()?.await?.unchecked_into();
        Ok::<_, JsValue>(Uint8Array::new(&file.array_buffer().await?).to_vec())
    };
    encode.await.or(Err(TOO_LARGE))
}

/// At the picture's own size.
pub async fn rgba(svg: &str) -> Result<Vec<u8>, &'static str> {
    let image = loaded(svg).await?;
    let (width, height) = (image.natural_width().into(), image.natural_height().into());
    let pixels =
        drawn(&image, 1).and_then(|context| context.get_image_data(0.0, 0.0, width, height));
    pixels.map(|pixels| pixels.data().0).or(Err(TOO_LARGE))
}

/// The SVG is well-formed and needs nothing else, so only a policy can keep it from loading.
async fn loaded(svg: &str) -> Result<HtmlImageElement, &'static str> {
    let url = ObjectUrl::from(Blob::new_with_options(svg, Some("image/svg+xml")));
    let image = HtmlImageElement::new().expect("the browser can make an image");
    image.set_src(&url);
    image.decode().await.or(Err(FORBIDDEN))?;
    Ok(image)
}

fn drawn(
    image: &HtmlImageElement,
    scale: u32,
) -> Result<OffscreenCanvasRenderingContext2d, JsValue> {
    let (width, height) = (image.natural_width() * scale, image.natural_height() * scale);
    let context: OffscreenCanvasRenderingContext2d = OffscreenCanvas::new(width, height)?
        .get_context("2d")?
        .ok_or(JsValue::NULL)?
        .unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(
        image,
        0.0,
        0.0,
        width.into(),
        height.into(),
    )?;
    Ok(context)
}
