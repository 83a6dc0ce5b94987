//! What a Word field keeps outside its text: where it leads, and a form's answer.

use std::rc::Rc;

use roxmltree::Node;

use crate::{
    office::{line::link_to, tree::is_on},
    package::Xml,
};

/// Of an instruction such as `HYPERLINK "https://…"`.
pub fn link_in(instruction: &str) -> Option<Rc<str>> {
    let address = instruction.trim().strip_prefix("HYPERLINK")?.split('"').nth(1)?;
    link_to(address).filter(|address| address.contains(':'))
}

/// Of a check box or a drop-down list, from the `fldChar` that begins it.
pub fn answer(start: Node) -> Option<String> {
    let data = start.child("ffData")?;
    if let Some(check_box) = data.child("checkBox") {
        let is_ticked = check_box.child("checked").or(check_box.child("default")).is_some_and(is_on);
        return Some(if is_ticked { " ☒ " } else { " ☐ " }.to_owned());
    }
    let list = data.child("ddList")?;
    let chosen = list.value("result").or(list.value("default")).map_or(Some(0), |place| place.parse().ok())?;
    Some(list.all("listEntry").nth(chosen)?.attr("val")?.to_owned())
}
