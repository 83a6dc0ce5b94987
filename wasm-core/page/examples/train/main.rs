//! Trains the reader's model, and prints its cross-validated score.
//!
//! `GANNET_TEST_DATA=DIR cargo run --release -p gannet-page --example train` rewrites `weights.bin`.
//! Run it after any change to the model's features.
//!
//! Sites are dealt into folds. Every stage judges a page by a fit that saw no page of its site, so the
//! next stage learns from scores as fallible as they will be in use, and the last gives the score.

mod corpus;
mod fit;
mod truth;

use std::{collections::BTreeMap, error::Error};

use gannet_page::{
    html,
    reader::training::{Blocks, Cues, FORESTS, Metadata, Model, Page, Sheet, Survey},
};
use url::Url;

use self::{
    corpus::Saved,
    fit::Example,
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
    /// For each block, its label and how much it matters.
    targets: Vec<(f32, f32)>,
    cues: Cues,
    sheet: Sheet,
    chances: Vec<f32>,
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
    let mut model = Model::default();
    let lexicons = |without| {
        [0, 1].map(|kind| {
            fit::lexicon(&examples(lessons, without, |lesson, block| lesson.cues.0[block][kind].as_slice()))
        })
    };
    let fits: Vec<_> = (0..=FOLDS).map(lexicons).collect();
    for lesson in &mut *lessons {
        lesson.sheet.add_lexical(&lesson.page, &lesson.cues.logits(&fits[lesson.fold]));
    }
    model.lexicons = fits[FOLDS].clone();

    for stage in 0..FORESTS {
        let width = lessons.iter().map(|lesson| lesson.sheet.width).max().unwrap_or(0);
        let forest =
            |without| fit::forest(&examples(lessons, without, |lesson, block| &lesson.sheet.rows[block]), width);
        let fits: Vec<_> = (0..=FOLDS).map(forest).collect();
        for lesson in &mut *lessons {
            lesson.chances = lesson.sheet.chances(&fits[lesson.fold]);
            if stage + 1 < FORESTS {
                lesson.sheet.add_context(&lesson.page, &lesson.chances);
            }
        }

        model.forests[stage] = fits[FOLDS].clone();
    }
    model
}

/// The blocks of every fold but one. No page is in fold `FOLDS`, so that leaves out nothing.
fn examples<'e, Input: ?Sized>(
    lessons: &'e [Lesson],
    without: usize,
    input: impl Fn(&'e Lesson, usize) -> &'e Input,
) -> Vec<Example<'e, Input>> {
    let mut examples = Vec::new();
    for lesson in lessons.iter().filter(|lesson| lesson.fold != without) {
        let weighty = lesson.targets.iter().enumerate().filter(|(_, (_, weight))| *weight > 0.0);
        examples.extend(weighty.map(|(block, &(label, weight))| Example {
            input: input(lesson, block),
            label,
            weight,
        }));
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
        let labels = truth.labels(page.blocks);
        let sizes: Vec<_> = page.blocks.iter().map(|block| truth::words(&block.text).len() as f32).collect();
        let found: f32 = labels.iter().zip(&sizes).map(|(label, size)| label * size).sum();
        // Each page counts alike, as in the score. One whose true text is mostly absent teaches nothing.
        let is_sound = found > 0.4 * truth.words as f32;
        // The corpus of articles is much the smaller, so its pages count twice.
        let boost = if saved.name.starts_with("articles") { 2.0 } else { 1.0 };
        let unit = f32::from(is_sound) * boost * 300.0 / (found + 0.15 * sizes.iter().sum::<f32>() + 50.0);
        let weight = |size: f32| if size > 0.0 { unit * (size + 2.0).min(150.0) } else { 0.0 };
        Self {
            fold: truth::hash(site) as usize % FOLDS,
            targets: labels.into_iter().zip(sizes.into_iter().map(weight)).collect(),
            cues: Cues::of(&page),
            sheet: Sheet::of(&page),
            chances: Vec::new(),
            saved,
            page,
            truth,
        }
    }
}
