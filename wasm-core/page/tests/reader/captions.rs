//! Transcripts.

use gannet_page::{Reading, html, reader::captions};

#[test]
fn cues_become_paragraphs_with_their_times() {
    let mut reading = Reading::default();
    reading.add_transcript(
        "WEBVTT\n\nNOTE gone\n\n1\n00:01.000 --> 00:03.000 align:start\n<v Ann>Fog &amp; <b>rain</b>\n\n\
         00:03.000 --> 00:05.000\nAnn: Fog &amp; rain\nat *noon*.\n\n7\r\n01:02:03,500 --> 01:02:04,000\r\nGoodbye.\r\n",
    );
    assert_eq!(reading.content, "## Transcript\n\n[0:01] Ann: Fog & rain at \\*noon\\*.\n\n[1:02:03] Goodbye.");
}

#[test]
fn the_track_in_the_pages_language_is_chosen_and_none_of_a_hidden_player() {
    let page = "<html lang=et><video><track kind=chapters src=c.vtt default><track srclang=en src=en.vtt>
        <track srclang=et src=et.vtt></video><video hidden><track src=gone.vtt></video>";
    let tracks = captions::tracks(&html::parse(page, "https://a.test/".parse().ok()));
    assert_eq!(tracks, ["https://a.test/et.vtt".parse().unwrap()]);
}
