//! Frames whose content a fetch does not bring.

use super::blocks::{is_speck, shown};
use crate::{
    document::{Document, Node, name},
    facts::Flags,
};

/// Whether a fetched page shows a part of itself in a frame. Those of other servers are mostly adverts and players.
pub fn lacks_own_frames(document: &Document) -> bool {
    let is_frame = |node: &Node| matches!(node.tag(), Some(&name!("iframe") | &name!("frame")));
    let is_seen = |frame: &Node| !frame.facts().flags.contains(Flags::INVISIBLE) && !is_speck(*frame);
    let is_own = |frame: Node| {
        let address = || document.url.as_ref()?.join(frame.attribute(&name!("src")).filter(|it| !it.is_empty())?).ok();
        frame.attribute(&name!("srcdoc")).is_some_and(|page| !page.is_empty())
            || address().zip(document.url.as_ref()).is_some_and(|(there, here)| there.origin() == here.origin())
    };
    document.live.is_none() && shown(document.root()).filter(is_frame).filter(is_seen).any(is_own)
}
