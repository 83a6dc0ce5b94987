//! Searches XML in time that does not grow with how deeply it is nested.

use roxmltree::Node;

use crate::package::Xml;

/// The elements below `root` that have one of these names, without those inside one another.
pub fn outermost<'x>(root: Node<'x, 'x>, names: &[&str]) -> impl Iterator<Item = Node<'x, 'x>> {
    let is_named = |node: &Node| names.contains(&node.name());
    let after = move |node: &Node<'x, 'x>| {
        let inner = node.first_child().filter(|_| !is_named(node));
        inner.or_else(|| node.ancestors().take_while(|outer| *outer != root).find_map(|it| it.next_sibling()))
    };
    std::iter::successors(root.first_child(), after).filter(is_named)
}

/// An element such as `<b/>` is on unless it says otherwise.
pub fn is_on(switch: Node) -> bool {
    !is_off(switch.attr("val"))
}

pub fn is_off(flag: Option<&str>) -> bool {
    matches!(flag, Some("0" | "false" | "off"))
}

pub fn is_set(flag: Option<&str>) -> bool {
    matches!(flag, Some("1" | "true" | "on"))
}
