//! The pages in `cases/`: each is a fault that users of other readers report.

use std::{fs, path::Path};

use gannet_page::Reading;
use serde::Deserialize;

use crate::assert_holds;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Case<'c> {
    page: &'c str,
    content_type: Option<String>,
    needs_script: bool,
    has: Vec<String>,
    lacks: Vec<String>,
    once: Vec<String>,
    same_row: Vec<Vec<String>>,
    apart: Vec<Vec<String>>,
}

#[test]
fn every_case_reads_as_it_should() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reader/cases");
    let json = fs::read_to_string(folder.join("cases.json")).unwrap();
    for case in serde_json::from_str::<Vec<Case>>(&json).unwrap() {
        let bytes = fs::read(folder.join(case.page)).unwrap();
        let content_type = case.content_type.as_deref().or(Some("text/html; charset=utf-8"));
        let reading = Reading::from_bytes(&bytes, content_type, "http://example.com/read/".parse().ok()).unwrap();
        assert_eq!(reading.is_shell(), case.needs_script, "{}", case.page);
        if !case.needs_script {
            check(&case, &reading.markdown());
        }
    }
}

fn check(case: &Case, markdown: &str) {
    let [has, lacks] = [&case.has, &case.lacks].map(|texts| texts.iter().map(String::as_str).collect::<Vec<_>>());
    assert_holds(markdown, &has, &lacks);
    let together = |texts: &Vec<String>| markdown.lines().any(|line| texts.iter().all(|text| line.contains(text)));
    assert!(case.same_row.iter().all(together), "{}: a row is split:\n{markdown}", case.page);
    assert!(!case.apart.iter().any(together), "{}: lines are joined:\n{markdown}", case.page);
    assert!(case.once.iter().all(|text| markdown.matches(text).count() == 1), "{}: repeats:\n{markdown}", case.page);
}
