//! The message by which a page confirms a chore. A model's word that it has finished one is not enough.

use gannet_protocol::routine::{Kind, Step};

use super::{
    effect::{COMPLAINTS, has_sign},
    words,
};

const CONFIRMATIONS: &str = "success|successful|successfully|saved|stored|sent|submitted|added|created|updated|deleted|removed|\
    applied|confirmed|complete|completed|done|thank you|thanks|успешно|сохранено|отправлено|готово|спасибо|erfolgreich|\
    gespeichert|gesendet|danke|succès|enregistré|envoyé|merci|éxito|guardado|enviado|gracias|sucesso|salvo|obrigado";

/// The last of the steps that does anything, if the page answered it with a message.
pub fn awaited(steps: &[Step]) -> Option<&Step> {
    steps.iter().rfind(|step| step.kind >= Kind::Acts && !step.optional).filter(|step| !step.expect.says.is_empty())
}

/// Whether `taken` had the answer that `recorded` once had, in those words or in others.
pub fn was_given(taken: &Step, recorded: &Step) -> bool {
    let is_recorded = |text: &str| recorded.expect.says.iter().any(|sign| has_sign(text, sign, true));
    let confirms = |text: &str| words::has_any(text, CONFIRMATIONS) && !words::has_any(text, COMPLAINTS);
    taken.kind >= Kind::Acts && taken.expect.says.iter().any(|text| is_recorded(text) || confirms(text))
}

#[cfg(test)]
mod tests {
    use gannet_protocol::routine::Expect;

    use super::*;

    fn saying(text: &str) -> Step {
        Step { expect: Expect { says: vec![text.to_owned()], ..Expect::default() }, ..Step::default() }
    }

    #[test]
    fn a_receipt_may_be_reworded_but_not_be_any_message() {
        let answers = ["Ticket 7 is open", "Your request was saved", "Your request was not saved", "Choose a row."];
        assert_eq!(
            answers.map(|text| was_given(&saying(text), &saying("Ticket # is open"))),
            [true, true, false, false]
        );
    }
}
