use std::collections::HashMap;

use proptest::{
    collection::vec,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use super::*;
use crate::{Reading, Recollection, Refs, Snapshot};

const ON_SCREEN: u32 = Flags::ON_SCREEN.bits();

/// `|` stands for the separator.
fn frame(document: u32, records: &str) -> Result<Frame, CaptureError> {
    Frame::decode(&format!("gannet1|{document}|https://shop.example/|Shop|{records}.").replace('|', "\x7f"))
}

fn page_with_frame(flags: u32) -> Frame {
    frame(1, &format!("<|html|1|0|0|<|iframe|2|0|{flags}|@|src|https://old.example/|>|>|")).unwrap()
}

fn stitched(top: &Frame, child: Child) -> Snapshot {
    let children = HashMap::from([(Handle { document: 1, element: 2 }, child)]);
    Snapshot::new(&stitch(top.clone(), &children), &mut Refs::default())
}

fn pay_button() -> Child {
    Child::Entered(frame(7, &format!("<|html|1|0|0|<|button|2|0|{ON_SCREEN}|'|{ON_SCREEN}|Pay|>|>|")).unwrap())
}

#[test]
fn a_child_frame_goes_inside_its_element_with_refs_of_its_own() {
    let top = page_with_frame(ON_SCREEN);
    assert_eq!(top.frames(), [Handle { document: 1, element: 2 }]);
    assert_eq!(stitched(&top, pay_button()).whole(), "- iframe [ref=e1]\n  - button \"Pay\" [ref=e2]\n");
}

#[test]
fn a_closed_frame_is_one_line_that_names_its_real_site() {
    let child = Child::Closed("https://bank.example/account?id=4".parse().unwrap());
    let line = "- iframe [ref=e1]: from bank.example, not shown. Click it to ask into it\n";
    assert_eq!(stitched(&page_with_frame(ON_SCREEN), child).whole(), line);
}

#[test]
fn nothing_shows_of_a_frame_that_cannot_be_seen() {
    let top = page_with_frame(Flags::INVISIBLE.bits());
    assert_eq!(top.frames(), []);
    assert_eq!(stitched(&top, pay_button()).whole(), "");
}

#[test]
fn the_content_of_a_frame_is_off_screen_when_the_frame_is() {
    let part = stitched(&page_with_frame(0), pay_button()).part(1, 500).unwrap();
    assert!(part.starts_with("# Off screen"), "{part}");
}

#[test]
fn a_frame_that_holds_itself_is_entered_once() {
    let top = page_with_frame(ON_SCREEN);
    assert_eq!(stitched(&top, Child::Entered(top.clone())).whole().lines().count(), 2);
}

#[test]
fn amendments_apply_to_a_tree_that_came_ahead_of_them() {
    let tree = "gannet1|1|https://shop.example/|Shop|<|p|1|0|0|'|0|Seen|'|0| unseen|<|iframe|2|0|0|>|>|";
    let [tree, rest] = [tree, "!|3|2|!|4|2|."].map(|part| part.replace('|', "\x7f"));
    for frame in [Draft::decode(&tree).unwrap().finish(&rest), Frame::decode(&(tree.clone() + &rest))] {
        let frame = frame.unwrap();
        assert_eq!((frame.frames(), &*Reading::of_whole(&frame.content).content), (&[][..], "Seen"));
        assert!(frame.is_amended());
    }
    assert!(Draft::decode(&tree).unwrap().has_frames());
    assert!(!Draft::decode(&tree).unwrap().finish(".").unwrap().is_amended());
    assert_eq!(Frame::decode(&tree).err(), Some(CaptureError::Malformed));
}

#[test]
fn damaged_captures_are_refused() {
    for records in ["<|p|1|0|0|", ">|", "<|p|x|0|0|>|", "?|", "'|0|", "@|id|", "'|0|a|!|2|1|", "!|0|1|'|0|a|"] {
        assert_eq!(frame(1, records).err(), Some(CaptureError::Malformed), "{records}");
    }
    assert_eq!(Frame::decode("").err(), Some(CaptureError::Malformed));
    assert_eq!(Frame::decode("gannet2\x7f.").err(), Some(CaptureError::Version));
}

#[test]
fn no_depth_of_nesting_overflows_the_stack() {
    for open in ["<|li|1|0|0|'|0|x|", "<|span|1|0|0|", "<|button|1|0|131072|"] {
        let records = format!("<|a|1|0|0|@|href|/|{}'|0|deep|{}", open.repeat(3000), ">|".repeat(3001));
        let document = stitch(frame(1, &records).unwrap(), &HashMap::new());
        assert!(Snapshot::new(&document, &mut Refs::default()).whole().starts_with("- link"));
    }
}

#[test]
fn the_script_and_the_decoder_agree_on_the_flags() {
    for (name, flag) in Flags::all().iter_names() {
        assert!(SOURCE.contains(&format!(" {name}: 1 << {},", flag.bits().ilog2())), "{name}");
    }
}

/// Well formed once its elements are closed, but with any flags and any references.
fn record() -> impl Strategy<Value = String> {
    let tags = "html a button input select textarea div option label table tr td li h1 iframe img svg dialog summary p";
    let attributes = "id for href role type value aria-labelledby aria-label #scroll tabindex contenteditable class colspan rowspan #switch title";
    let values = "x|checkbox|file|row|textbox|listbox|none|dropdown|0 0 0 0|-1 NaN 1e99 2||é";
    let word = |list: &'static str, gap| select(list.split(gap).collect::<Vec<_>>());
    let flags = || (any::<u32>(), any::<u32>(), any::<u32>()).prop_map(|(a, b, c)| a & b & c);
    let attribute = (word(attributes, ' '), word(values, '|')).prop_map(|(name, value)| format!("@|{name}|{value}|"));
    prop_oneof![
        (word(tags, ' '), 0..40, flags(), vec(attribute, 0..4))
            .prop_map(|(tag, id, flags, attributes)| format!("<|{tag}|{id}|0|{flags}|{}", attributes.concat())),
        (flags(), "[a é\\[\"\n\u{200b}]{0,6}").prop_map(|(flags, text)| format!("'|{flags}|{text}|")),
        Just(">|".to_owned()),
    ]
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_capture_has_both_views_and_no_start_of_one_decodes(records in vec(record(), 0..60), cut in 0..400_usize) {
        let opened = records.iter().filter(|record| record.starts_with('<')).count();
        let closed = records.iter().filter(|record| record.starts_with('>')).count();
        let records = format!("{}{}{}", "<|div|1|0|0|".repeat(closed + 1), records.concat(), ">|".repeat(opened + 1));
        let document = stitch(frame(1, &records).unwrap(), &HashMap::new());
        Reading::of(&document);
        let snapshot = Snapshot::new(&document, &mut Refs::default());
        prop_assert!(snapshot.whole().lines().all(|line| line.trim_start().starts_with("- ")));
        let (snapshot, mut recollection) = (snapshot.into(), Recollection::default());
        recollection.show_whole(&snapshot, 1000);
        prop_assert_eq!(recollection.show_news(&snapshot, 1000), "");

        let start = &records[..records.floor_char_boundary(1 + cut % (records.len() - 1))];
        prop_assert!(frame(1, start).is_err());
    }
}
