//! Trains the reader's model, and prints its cross-validated score.
//!
//! `GANNET_TEST_DATA=DIR cargo run --release -p gannet-page --example train` rewrites `weights.bin`.
//! Run it after any change to the model's features.
//!
//! Sites are dealt into folds. Every stage judges a page by a fit that saw no page of its site, so the
//! next stage learns from scores as fallible as they will be in use, and the last gives the score.

mod boost;
mod corpus;
mod descend;
mod random;
mod regress;
mod stakes;
mod truth;

use std::{collections::BTreeMap, error::Error};

use gannet_page::{
    html,
    reader::training::{Blocks, Cues, Metadata, Model, Page, Row, Sheet, Survey, Words, blend},
};
use url::Url;

use self::{
    corpus::Saved,
    stakes::{Stakes, Target},
    truth::{Score, Truth},
};

const FOLDS: usize = 5;
const WEIGHTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/reader/model/weights.bin");

/// A page to learn from.
struct Lesson<'l> {
    saved: &'l Saved,
    page: Page<'l>,
    truth: Truth,
    fold: usize,
    stakes: Stakes,
    targets: Vec<Target>,
    cues: Cues,
    sheet: Sheet,
    chances: Vec<f32>,
}

/// A block, as one of the models sees it.
struct Example<'e, Input: ?Sized> {
    input: &'e Input,
    target: Target,
    page: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut saved = corpus::load("articles")?;
    saved.extend(corpus::load("wcxb")?);
    let documents: Vec<_> = saved.iter().map(|saved| html::parse(&saved.html, None)).collect();
    let surveys: Vec<_> = documents.iter().map(Survey::of).collect();
    let parts: Vec<_> = surveys.iter().map(|survey| (Blocks::of(survey), Metadata::of(survey.document))).collect();
    let pages = surveys.iter().zip(&parts).map(|(survey, (blocks, metadata))| Page::new(survey, &blocks.all, metadata));
    let mut lessons: Vec<_> = saved.iter().zip(pages).map(|(saved, page)| Lesson::new(saved, page)).collect();

    std::fs::write(WEIGHTS, train(&mut lessons).to_bytes())?;
    report(&lessons);
    Ok(())
}

fn train(lessons: &mut [Lesson]) -> Model {
    let lexicons = by_fold(|without| {
        std::array::from_fn(|aspect| {
            regress::lexicon(&examples(lessons, without, |lesson, row| {
                &lesson.cues.0[aspect][lesson.sheet.blocks[row]]
            }))
        })
    });
    for lesson in &mut *lessons {
        lesson.sheet.add_lexical(&lesson.page, &lesson.cues, &lexicons[lesson.fold]);
    }

    let forests = by_fold(|without| boost::forest(&rows(lessons, without), width(lessons)));
    for lesson in &mut *lessons {
        lesson.chances = lesson.sheet.chances(&forests[lesson.fold]);
        lesson.sheet.add_context(&lesson.page, &lesson.chances);
        lesson.targets = lesson.stakes.targets(&lesson.chances);
    }

    let networks = by_fold(|without| descend::network(&rows(lessons, without), width(lessons)));
    for lesson in &mut *lessons {
        lesson.chances = blend(&lesson.chances, &networks[lesson.fold].chances(&lesson.sheet));
    }

    let ([.., lexicons], [.., forest], [.., network]) = (lexicons, forests, networks);
    Model { lexicons, forest, network }
}

fn rows<'r>(lessons: &'r [Lesson], without: usize) -> Vec<Example<'r, Row>> {
    examples(lessons, without, |lesson, row| &lesson.sheet.rows[row])
}

/// How many features the rows have so far.
fn width(lessons: &[Lesson]) -> usize {
    lessons.iter().map(|lesson| lesson.sheet.width).max().unwrap_or(0)
}

/// A fit without each fold in turn. No page is in fold `FOLDS`, so the last fit learns from them all.
fn by_fold<Fit>(fit_without: impl FnMut(usize) -> Fit) -> [Fit; FOLDS + 1] {
    std::array::from_fn(fit_without)
}

/// The rows of every fold but one.
fn examples<'e, Input: ?Sized>(
    lessons: &'e [Lesson],
    without: usize,
    input: impl Fn(&'e Lesson, usize) -> &'e Input,
) -> Vec<Example<'e, Input>> {
    let mut examples = Vec::new();
    for (page, lesson) in lessons.iter().enumerate().filter(|(_, lesson)| lesson.fold != without) {
        let weighty = lesson
            .sheet
            .blocks
            .iter()
            .map(|block| lesson.targets[*block])
            .enumerate()
            .filter(|(_, target)| target.weight > 0.0);
        examples.extend(weighty.map(|(row, target)| Example { input: input(lesson, row), target, page }));
    }
    examples
}

fn report(lessons: &[Lesson]) {
    let mut groups = BTreeMap::<String, Vec<Score>>::new();
    for Lesson { saved, page, truth, chances, .. } in lessons {
        let kept = page.select(|_| chances.clone());
        let corpus = saved.name.split('/').next().unwrap_or_default();
        for group in saved.kind.iter().map(|kind| format!("{corpus} {kind}")).chain([corpus.to_owned()]) {
            let chosen = page.blocks.iter().zip(&kept).filter_map(|(block, kept)| kept.then_some(block));
            groups.entry(group).or_default().push(truth.score(chosen));
        }
    }
    println!("{:<20}{:>6}{:>11}{:>8}{:>8}", "cross-validated", "pages", "precision", "recall", "F1");
    for (group, scores) in groups {
        let mean = |of: fn(&Score) -> Option<f64>| {
            scores.iter().filter_map(of).sum::<f64>() / scores.iter().filter_map(of).count() as f64
        };
        let (precision, recall) = (mean(|score| score.precision), mean(|score| score.recall));
        let f1 = 2.0 * precision * recall / (precision + recall);
        println!("{group:<20}{:>6}{precision:>11.3}{recall:>8.3}{f1:>8.3}", scores.len());
    }
}

impl<'l> Lesson<'l> {
    fn new(saved: &'l Saved, page: Page<'l>) -> Self {
        let truth = Truth::new(&saved.truth);
        let site = saved
            .url
            .as_deref()
            .and_then(|url| Some(Url::parse(url).ok()?.host_str()?.trim_start_matches("www.").to_owned()));
        let (stakes, words) = (Stakes::new(&page, &truth, importance(saved)), Words::of(&page));
        Self {
            fold: truth::hash(site) as usize % FOLDS,
            targets: stakes.first_targets(&page),
            cues: Cues::of(&page, &words),
            sheet: Sheet::of(&page, &words),
            chances: Vec::new(),
            saved,
            page,
            truth,
            stakes,
        }
    }
}

/// The corpus of articles, whose pages have no kind, is much the smaller.
fn importance(saved: &Saved) -> f32 {
    if saved.kind.is_none() { 2.0 } else { 1.0 }
}
