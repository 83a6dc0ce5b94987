//! Knows a carousel's slides, which are hidden only until their turn comes. `content/slides.js` has the same
//! rules for a page in a browser.

use super::siblings::{are_alike, neighbours};
use crate::document::{Node, name};

const HOLDERS: [&str; 3] = ["carousel", "slider", "slideshow"];
const PARTS: [&str; 3] = ["item", "cell", "card"];
/// In bytes. A holder's are read again for each child that it hides.
const LONGEST_CLASSES: usize = 1024;

pub fn is_slide(node: Node) -> bool {
    if is_named_so(node) {
        return neighbours(node).any(is_named_so);
    }
    let around = node.parent().and_then(|it| it.attribute(&name!("class"))).filter(|it| it.len() <= LONGEST_CLASSES);
    around.is_some_and(|classes| classes.to_ascii_lowercase().split_ascii_whitespace().any(is_holder))
        && neighbours(node).any(|it| are_alike(it, node))
}

/// What the common libraries put at each end, so that a carousel can go round. A saved page has them.
pub fn is_copy(node: Node) -> bool {
    node.classes().any(|class| match class {
        "slick-cloned" | "swiper-slide-duplicate" | "splide__slide--clone" | "glide__slide--clone" => true,
        "cloned" => node.classes().any(|class| class == "owl-item"),
        _ => false,
    })
}

fn is_named_so(node: Node) -> bool {
    node.attribute_named("aria-roledescription") == Some("slide") || node.classes().any(is_slide_class)
}

/// Such as `swiper-slide`, `mySlides` or `carousel__item`.
fn is_slide_class(class: &str) -> bool {
    let class = class.to_ascii_lowercase();
    let holder =
        PARTS.iter().find_map(|part| class.strip_suffix(part)).unwrap_or_default().trim_end_matches(['-', '_']);
    class.ends_with("slide") || class.ends_with("slides") || is_holder(holder)
}

fn is_holder(class: &str) -> bool {
    HOLDERS.iter().any(|name| class.ends_with(name))
}
