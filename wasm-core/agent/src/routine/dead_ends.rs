//! Leaves out what a task did for nothing. A step that may have changed anything that lasts always stays.

use gannet_protocol::routine::{Kind, Step};

use super::compile::Taken;

pub fn drop_from(taken: Vec<Taken>) -> Vec<Taken> {
    let mut kept: Vec<Taken> = Vec::new();
    let mut taken = taken.into_iter().peekable();
    while let Some(this) = taken.next() {
        // A click may only have moved the focus, for a key.
        let gives_focus = taken.peek().is_some_and(|next| next.step.tool == "press" && next.step.on.is_none());
        if this.is_idle && this.step.kind < Kind::Commits && !gives_focus && taken.peek().is_some() {
            continue;
        }
        if this.step.kind == Kind::Edits && this.step.expect.state.is_none() {
            overwrite(&mut kept, &this.step);
        }
        let detour = kept
            .iter()
            .rposition(|it| it.step.kind != Kind::Moves || it.step.optional || it.step.tool == "tab")
            .map_or(0, |last| last + 1);
        let is_back_at = |earlier: &Taken| earlier.views[0] == this.views[1];
        let circle = kept[detour..]
            .iter()
            .position(is_back_at)
            .filter(|_| this.step.kind == Kind::Moves && this.views[0] != this.views[1]);
        let is_undone = kept.last().is_some_and(|last| {
            last.step.on == this.step.on
                && last.step.kind == Kind::Edits
                && this.step.expect.state.is_some()
                && is_back_at(last)
        });
        match circle {
            Some(start) => kept.truncate(detour + start),
            None if is_undone => drop(kept.pop()),
            None => {
                if this.step.tool == "navigate" && this.step.argument("url").is_some_and(|url| url.contains('/')) {
                    // A link may have done something on the way, as "Renew" does.
                    let clicked = kept.iter().rposition(|it| it.step.tool == "click").map_or(0, |last| last + 1);
                    kept.truncate(detour.max(clicked));
                }
                kept.push(this);
            }
        }
    }
    kept
}

/// Of the texts that a field got while its form was being filled in, only the last counts.
fn overwrite(kept: &mut Vec<Taken>, later: &Step) {
    let form = kept.iter().rposition(|it| it.step.kind != Kind::Edits).map_or(0, |last| last + 1);
    // A second choice in a list may add to the first.
    let is_replaced = |it: &Taken| it.step.on == later.on && it.step.tool == "type" && later.tool == "type";
    if let Some(earlier) = kept[form..].iter().position(is_replaced) {
        kept.remove(form + earlier);
    }
}
