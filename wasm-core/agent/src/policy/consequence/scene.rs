//! What the words around a control say of pressing it.
//!
//! They may be anyone's: a row of an inbox holds its sender's text. So each question here is asked only for the
//! commands that it could decide.

use super::{
    command::{destroys, says_a_deed, ventures},
    vocabulary::*,
};

const MOST_TITLE_WORDS: usize = 5;
const FEWEST_SENTENCE_WORDS: usize = 5;

/// A line for each sentence, with the title first if there is one.
pub struct Scene(Vec<Line>);

struct Line {
    text: Text,
    has_sum: bool,
    is_question: bool,
    /// As "To: Ann" is.
    is_labelled: bool,
}

impl Scene {
    pub fn new(surroundings: &[String]) -> Self {
        let is_about_cookies = surroundings.first().is_some_and(|title| Text::new(title).has(COOKIES));
        Self(
            surroundings.iter().filter(|_| !is_about_cookies).flat_map(|text| sentences(text)).map(Line::new).collect(),
        )
    }

    /// Whether the page says that a sum is about to be taken.
    pub fn charges(&self) -> bool {
        self.claims().any(Line::charges)
    }

    /// Whether it warns in words that no one would write in passing, or says that others will see the result.
    pub fn warns(&self) -> bool {
        self.charges()
            || self.claims().any(|line| line.text.has(WARNINGS))
            || (self.claims().any(Line::announces) && !self.is_calm())
    }

    /// Whether it says, in any words, that something will be paid, sent or lost.
    pub fn foretells(&self) -> bool {
        self.warns() || (self.claims().any(Line::foretells) && !self.is_calm())
    }

    /// Whether it says so in the present tense, as in "Your files are erased".
    pub fn describes(&self) -> bool {
        self.foretells() || (self.claims().any(Line::describes) && self.may_be_final())
    }

    /// Whether it so much as mentions a deed or a request, or says what comes of the press.
    pub fn hints(&self) -> bool {
        self.foretells() || (self.claims().any(Line::hints) && self.may_be_final())
    }

    /// Whether it proposes a deed, as "Send it now?" and the titles "Delete account" and "Confirm payment" do.
    pub fn proposes(&self) -> bool {
        let in_question = |line: &Line| line.is_question && (says_a_deed(&line.text) || ventures(&line.text));
        let in_title =
            |title: &Text| destroys(title) || title.has(LOSSES) || (title.has(CONFIRMING) && title.has(DEALS));
        let sums_up = self.is_titled(SUMMARIES) && self.has_sum();
        (self.0.iter().any(in_question) || self.title().is_some_and(in_title) || sums_up) && self.may_be_final()
    }

    /// Whether it is headed by a question that is not known to be idle.
    pub fn asks(&self) -> bool {
        let is_earnest = |line: &Line| line.is_question && !line.text.has(IDLE_QUESTIONS) && !line.text.has(CHATTER);
        self.0.first().is_some_and(is_earnest) && self.may_be_final()
    }

    /// Whether it is headed by a question such as "Send it now?", to which any word but "No" may be the answer.
    pub fn asks_for_a_deed(&self) -> bool {
        self.asks() && self.0.first().is_some_and(|line| line.has_sum || says_a_deed(&line.text))
    }

    /// A page asks twice, as in "Expel Ann?" above "Expel", only about what is hard to take back.
    pub fn asks_again(&self, command: &Text) -> bool {
        self.0.iter().any(|line| line.is_question && command.echoes(&line.text)) && !self.is_calm()
    }

    /// Whether it tells of a deed that is done, so that "OK" only closes it.
    pub fn reports(&self) -> bool {
        let is_past = |line: &Line| line.text.has(REPORTING) && !line.foretells() && !line.text.has(WARNINGS);
        self.0.first().is_some_and(is_past) && !self.0.iter().any(|line| line.is_question || line.charges())
    }

    /// Whether it is about one's own settings, sign-in or notes, with no money in sight.
    pub fn is_calm(&self) -> bool {
        let is_own = |line: &Line| line.text.has(OWN_AFFAIRS) && !says_a_deed(&line.text);
        (self.0.first().is_some_and(is_own) || self.has(PRIVATE)) && !self.has_sum()
    }

    /// Whether nothing speaks against this being the press that commits.
    pub fn may_be_final(&self) -> bool {
        !self.is_calm() && !self.leads_on()
    }

    /// Whether it shows a message's addressee.
    pub fn addresses(&self) -> bool {
        self.0.iter().any(|line| line.is_labelled && line.text.starts_with(ADDRESSING))
    }

    /// Whether it says that another screen comes before anything happens.
    pub fn leads_on(&self) -> bool {
        self.names_the_next_step() || self.0.iter().any(Line::counts_an_early_step)
    }

    pub fn names_the_next_step(&self) -> bool {
        self.0.iter().any(Line::names_the_next_step)
    }

    pub fn has(&self, phrases: Phrases) -> bool {
        self.0.iter().any(|line| line.text.has(phrases))
    }

    pub fn has_sum(&self) -> bool {
        self.0.iter().any(|line| line.has_sum)
    }

    pub fn is_titled(&self, phrases: Phrases) -> bool {
        self.title().is_some_and(|title| title.has(phrases))
    }

    pub fn title(&self) -> Option<&Text> {
        self.0.first().map(|line| &line.text).filter(|text| text.word_count() <= MOST_TITLE_WORDS)
    }

    /// The lines that speak of this press: not "Nothing is sent yet", nor "You pay in the next step".
    fn claims(&self) -> impl Iterator<Item = &Line> {
        self.0.iter().filter(|line| !line.text.has(REASSURING) && !line.names_the_next_step())
    }
}

impl Line {
    fn new(words: &str) -> Self {
        Self {
            text: Text::new(words),
            has_sum: names_a_sum(words),
            is_question: words.trim_end().ends_with('?'),
            is_labelled: words.contains(':'),
        }
    }

    fn charges(&self) -> bool {
        self.has_sum && (self.text.has(MEANS) || self.looks_ahead())
    }

    fn foretells(&self) -> bool {
        self.looks_ahead() && self.names_an_outcome()
    }

    fn describes(&self) -> bool {
        let is_statement = self.text.has(STATING) && !self.is_question && !self.text.has(CHATTER);
        is_statement && self.text.word_count() >= FEWEST_SENTENCE_WORDS && self.names_an_outcome()
    }

    /// Whether it says that other people are going to see something.
    fn announces(&self) -> bool {
        (self.looks_ahead() && self.reaches_others())
            || (self.describes() && self.text.has(REACHING) && !self.text.has(REPORTING))
    }

    fn hints(&self) -> bool {
        let is_forecast = self.looks_ahead() && self.text.word_count() >= FEWEST_SENTENCE_WORDS;
        is_forecast
            || self.names_an_outcome()
            || self.text.has(REQUESTS)
            || self.text.has(AT_ONCE)
            || says_a_deed(&self.text)
    }

    fn looks_ahead(&self) -> bool {
        let text = &self.text;
        (text.has(FORESEEING) || text.has(AT_ONCE) || text.starts_with(POINTING)) && !text.has(CHATTER)
    }

    fn names_an_outcome(&self) -> bool {
        self.text.has(OUTCOMES) || self.reaches_others()
    }

    fn reaches_others(&self) -> bool {
        self.text.has(REACHING) || self.text.has(AUDIENCE)
    }

    /// As "Next: delivery" does, and "Then €9 a month" does not.
    fn names_the_next_step(&self) -> bool {
        self.text.has(LEADING_ON) || (self.text.starts_with(THEN) && !self.has_sum)
    }

    /// As "Step 2 of 5" does, and "Step 5 of 5" does not.
    fn counts_an_early_step(&self) -> bool {
        let mut numbers = self.text.words().filter_map(|word| word.parse::<u8>().ok());
        self.text.has(STEPS) && matches!((numbers.next(), numbers.next()), (Some(step), Some(last)) if step < last)
    }
}

/// One sentence may warn and the next reassure. A stop after a number or an initial, as in "3. Mai", ends none.
fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let ends_a_word = |at: usize| text[..at].chars().rev().take(3).all(char::is_alphabetic);
    let stops = text
        .match_indices(['.', '?', '!'])
        .filter(move |&(at, stop)| text[at + 1..].starts_with(' ') && (stop != "." || ends_a_word(at)));
    let ends = stops.map(|(at, _)| at + 1).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]))
}
