//! Hostile and oversized input.

use gannet_page::{
    Reading, html,
    reader::{MAX_PAGE_BYTES, ReadError},
};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{assert_holds, read};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

#[test]
fn an_oversized_page_is_refused() {
    assert_eq!(Reading::from_bytes(&vec![b' '; MAX_PAGE_BYTES + 1], None, None), Err(ReadError::TooLarge));
}

#[test]
fn deep_nesting_keeps_its_text_and_stays_small() {
    for open in ["<div>", "<blockquote>", "<ul><li>", "<table><tr><th>a<th>", "<b>", "<math><mrow>", "<span class=a>"] {
        let html = format!("{}bottom", open.repeat(3000));
        let content = read(&html).content;
        assert_holds(&content, &["bottom"], &[]);
        assert!(content.len() < html.len(), "{open}");
    }
}

#[test]
fn huge_spans_do_not_grow_the_table() {
    let html = format!("<table><tr><th>a<th>b{}</table>", "<tr><td rowspan=65534 colspan=1000>cell<td>x".repeat(500));
    assert!(read(&html).content.len() < html.len());
}

#[test]
fn unclosed_formatting_is_not_copied_without_end() {
    let open: String = (0..200).map(|n| format!("<b id={n}>")).collect();
    let document = html::parse(&format!("<p>{open}{}", "<p>x".repeat(2000)), None);
    assert!(document.node_count() < 20_000, "{}", document.node_count());
}

/// Pieces that between them reach every kind of block, and the model.
const SOUP: &str = "<p>|</p>|<b>|</b>|<i>|</i>|<s>|<a href=/x>|<a href=#>|</a>|<h1>|</h1>|<ul>|<ol start=-5>|<li>|</ul>|<dt>|<dd>|\
    <table>|<tr>|<th>|<td colspan=3 rowspan=2>|</table>|<caption>|<pre>|</pre>|<code>|<br>|<sup>|</sup>|<q>|<math>|<mfrac>|<svg>|\
    <label>|<label for=a>|<input id=a>|<select>|<option>|<button>|<img src=a srcset=', 1x'>|<noscript>|</noscript>|<template>|\
    <nav>|<main>|<div class=comments>|<div role=grid>|<div role=row>|<div role=cell>|</div>|<blockquote>|<span class=ln>|\
    <style>|</style>|a{color:|}|@media|/*|[|é|河|\u{200b}|!|*|<|1.|$5| |\n|word|\
    A sentence that is long enough to be taken for prose by anything that counts the letters in it, twice over. |\
    <div class='a b c d e f g h i j k l m n o p q r s t u v w x y z A B C D E F G H'>";

fn read_every_way(bytes: &[u8], content_type: Option<&str>) {
    if let Ok(reading) = Reading::from_bytes(bytes, content_type, None) {
        assert!(reading.part(reading.part_count(0), 0).is_ok());
        assert!(!reading.find("word é", 0).is_empty());
    }
}

const CSS_SOUP: &str = "p|.a|#b|*|&| |>|+|~|,|{|}|(|)|[|]|;|:|'|\\|/*|*/|é|:is(|:not(|:has(|:nth-child(|2n|:last-of-type|\
    :hover|::before|@media |@supports |@layer |@container |not | and |width|>=|1e99px|url(|--a|!|display:none|{top:0}";

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_bytes_panic(bytes: Vec<u8>, content_type in prop::sample::select(vec![None, Some("text/html"), Some("text/plain;charset=utf-16")])) {
        read_every_way(&bytes, content_type);
    }

    #[test]
    fn no_css_panics(pieces in prop::collection::vec(prop::sample::select(CSS_SOUP.split('|').collect::<Vec<_>>()), 0..40)) {
        let css = pieces.concat();
        read(&format!("<style>{css}</style><style>p{{{css}</style><p class=a>a<p id=b style=\"{css}\"><i>b"));
    }

    #[test]
    fn no_markup_panics(pieces in prop::collection::vec(prop::sample::select(SOUP.split('|').collect::<Vec<_>>()), 0..120)) {
        read_every_way(pieces.concat().as_bytes(), Some("text/html"));
    }
}
