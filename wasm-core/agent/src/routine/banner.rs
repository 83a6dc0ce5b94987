//! Banners and offers that come between a routine and its page, and the control that puts each away.

use gannet_page::{Ref, Snapshot, snapshot::Seen};

use super::words;

/// In the order in which they are preferred.
const CLOSING: &str = "reject all|reject|decline|only necessary|necessary only|no thanks|no thank you|not now|maybe later|later|dismiss|\
    close|close dialog|close banner|x|skip|got it|закрыть|отклонить|не сейчас|понятно|schließen|ablehnen|alle ablehnen|nein danke|\
    fermer|refuser|tout refuser|non merci|cerrar|rechazar|no gracias";
/// These also answer questions, so they are pressed only in what is plainly a banner.
const AGREEING: &str = "ok|okay|accept|accept all|accept cookies|accept all cookies|i accept|agree|i agree|allow all|i understand|\
    принять|akzeptieren|alle akzeptieren|accepter|tout accepter|aceptar";
const TOPICS: &str = "cookie|cookies|consent|tracking|newsletter|subscribe|offer|discount|survey|our app|what s new|new feature|\
    announcement|куки|рассылку|traceurs|boletín";

/// Whether it closes whatever it stands in.
pub fn is_closing(name: &str) -> bool {
    matches!(name, "×" | "✕" | "✖")
        || words::is_any(name, CLOSING)
        || words::is_any(name, "cancel|back|отмена|abbrechen|annuler|cancelar")
}

pub fn is_its_control(page: &Snapshot, control: Ref) -> bool {
    let name = page.label_of(control).unwrap_or_default();
    (is_closing(name) || words::is_any(name, AGREEING)) && is_on_topic(page, control)
}

/// What is known to be in a step's way.
#[derive(Clone, Copy)]
pub enum Obstacle<'c> {
    /// Only what is plainly a banner is put away then.
    Unknown,
    /// A modal dialog that the routine did not open.
    Dialog,
    /// Something that starts with these words.
    Cover(&'c str),
}

pub fn way_past(page: &Snapshot, obstacle: Obstacle) -> Option<Ref> {
    let rank = |line: Seen| {
        let control = line.target.filter(|_| !line.is_in_row)?;
        let name = page.label_of(control).filter(|name| !name.is_empty()).unwrap_or(line.text);
        let name = if matches!(name, "×" | "✕" | "✖") { "x" } else { name };
        let rank = CLOSING.split('|').chain(AGREEING.split('|')).position(|phrase| words::is_any(name, phrase))?;
        let is_in_the_way = match obstacle {
            Obstacle::Unknown => false,
            Obstacle::Dialog => line.is_in_dialog,
            Obstacle::Cover(cover) => {
                page.words_around(control).iter().any(|text| text.len() > 3 && cover.contains(&format!("{text:.20}")))
            }
        };
        // The routine's own dialog may be about a newsletter, too.
        let may_be_own = page.has_modal() && line.is_in_dialog == matches!(obstacle, Obstacle::Cover(_));
        let is_banners = is_on_topic(page, control) && (is_in_the_way || !may_be_own);
        (is_banners || (is_in_the_way && words::is_any(name, CLOSING))).then_some((!is_in_the_way, rank, control))
    };
    page.outline().filter_map(rank).min().map(|(.., control)| control)
}

fn is_on_topic(page: &Snapshot, control: Ref) -> bool {
    page.words_around(control).into_iter().chain(page.label_of(control)).any(|text| words::has_any(text, TOPICS))
}
