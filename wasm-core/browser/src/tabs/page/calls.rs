//! Every function of a page's scripts that the engine calls, as a typed method of [`Frame`].
//!
//! A test writes the same table as `content/act/calls.d.ts`, against which `tsc` checks the scripts.

use gannet_agent::world::Inspection;
use gannet_input::{
    key::Key,
    list::List,
    mouse::{Click, Point},
};
use gannet_page::capture::Ruling;
use gannet_protocol::{call::Direction, tab::TabError};
use serde::de::IgnoredAny;
use serde_json::json;
use url::Url;

use super::{frame::Frame, line::HearAhead, messages::*};
use crate::tabs::chrome::FrameId;

macro_rules! calls {
    ($($script:ident.$function:ident $method:ident($($name:ident: $kind:ty),* $(; $ahead:ident)?) $(-> $reply:ty)?;)*) => {
        impl Frame {
            $(calls!(@method $script $function $method($($name: $kind),* $(; $ahead)?) $($reply)?);)*
        }

        /// Each function's script and name, the types of its arguments, and that of its reply.
        #[cfg(test)]
        const CALLS: &[(&str, &str, &[&str], &str)] =
            &[$((stringify!($script), stringify!($function), &[$(stringify!($kind)),*], stringify!($($reply)?))),*];
    };
    (@method $script:ident $function:ident $method:ident($($name:ident: $kind:ty),*; $ahead:ident) $reply:ty) => {
        pub async fn $method(self, $($name: $kind),*, $ahead: HearAhead<'_>) -> Result<$reply, TabError> {
            self.call(stringify!($script), stringify!($function), json!([$($name),*]), Some($ahead)).await
        }
    };
    (@method $script:ident $function:ident $method:ident($($name:ident: $kind:ty),*) $reply:ty) => {
        pub async fn $method(self, $($name: $kind),*) -> Result<$reply, TabError> {
            self.call(stringify!($script), stringify!($function), json!([$($name),*]), None).await
        }
    };
    (@method $script:ident $function:ident $method:ident($($name:ident: $kind:ty),*)) => {
        pub async fn $method(self, $($name: $kind),*) -> Result<(), TabError> {
            self.call::<IgnoredAny>(stringify!($script), stringify!($function), json!([$($name),*]), None).await.map(drop)
        }
    };
}

calls! {
    Reading.capture capture_to_read(rulings: Vec<Ruling>, may_ask: bool; hear_tree) -> Captured;
    Reading.captions captions(most: usize) -> Vec<String>;
    Page.capture capture_to_act(rulings: Vec<Ruling>, may_ask: bool; hear_tree) -> Captured;
    Stamps.holds is_as_captured(stamp: u32) -> bool;
    Page.travel travel(steps: i32);
    PageTools.call call_page_tool(page: &Url, name: &str, arguments: &str) -> String;
    Frames.identify identify() -> Identity;
    Frames.children child_frames(is_captured: bool) -> Vec<Child>;
    Frames.introduce introduce(id: FrameId) -> Option<u32>;
    Frames.pair pair(index: u32, id: FrameId);
    Frames.focused focused() -> u32;
    Masks.survey masks() -> Masks;
    Inspect.describe describe(element: u32) -> Inspection;
    Inspect.nativePart native_part(element: u32) -> Option<NativePart>;
    Points.notePicture note_picture(width: u32);
    Points.inPicture point_in_picture(point: Point) -> Found;
    Points.from point_from(element: u32, offset: Point, may_leave: bool) -> Found;
    Points.at point_at(point: Point, is_pictured: bool) -> Found;

    Watch.begin begin(action: &Beginning) -> Begun;
    Watch.activity activity() -> Report;
    Watch.nextDrawing next_drawing();
    Watch.giveUp give_up_waiting();
    Watch.httpStatus http_status() -> u16;
    Watch.end end();
    Hooks.tell tell_hooks(order: Order);
    StandIns.mayLeave may_leave() -> bool;
    Downloads.read read_download(key: &Url, limit: usize) -> Made;
    Successors.remember remember(element: u32);

    Target.sight visibility(element: u32, scroll: Option<&str>, intent: Intent, offset: Option<Point>) -> Visibility;
    Target.sightThrough visibility_through(frame: u32, inner: Point) -> Visibility;
    Target.drawnHolder drawn_holder(element: u32) -> Option<u32>;
    Guard.begin guard_click(element: u32, offset: Option<Point>, click: &Click);
    Guard.end end_guard() -> Press;
    Mouse.click click(element: u32, offset: Option<Point>, click: &Click) -> Press;
    Mouse.move move_mouse(point: Point);
    Mouse.down mouse_down();
    Mouse.up mouse_up();
    Scrolling.scroll scroll(element: Option<u32>, direction: Direction) -> Scrolled;

    Focus.take focus(element: u32) -> bool;
    Keys.press press(key: &Key, held: &[Key]);
    Keys.insert insert(text: &str);
    Keys.paste paste(text: &str);
    Editors.selectAllKey select_all_key() -> String;
    Fields.classify classify(element: u32) -> Field;
    Fields.begin begin_typing(field: Option<u32>) -> Typing;
    Fields.follow follow_caret(is_trusted: bool) -> Caret;
    Fields.hasFocus field_has_focus(is_trusted: bool) -> bool;
    Fields.outcome typing_outcome(text: &str) -> Outcome;
    Fields.pick pick(field: u32, value: &str) -> Option<Pick>;
    Edits.begin begin_edit(field: u32);
    Edits.leave leave_field(text: &str) -> Leaving;
    Edits.wasUndone edit_was_undone(text: &str) -> bool;
    Files.give give_files(field: u32, files: &[Upload<'_>]);
    Sliders.describe describe_slider(slider: u32) -> Slider;
    Sliders.level slider_level(slider: u32) -> Option<f64>;

    Choices.list list(element: u32, again: bool) -> List;
    Choices.choose choose(select: u32, options: &[u32]);
    Choices.beforeOpening list_opener(element: u32) -> u32;
    Choices.more scroll_list(last_option: u32, from_top: bool) -> bool;
    Choices.noteFound note_entry(entry: u32, label: &str);
    Choices.found noted_entry() -> Option<(u32, String)>;
    Choices.isOffered offers_entry(entry: u32) -> bool;
    Choices.pressIfCutOff press_if_cut_off(entry: u32) -> bool;
    Choices.afterwards list_afterwards(element: u32) -> Afterwards;
    Choices.wayOut way_out_of_list(element: u32) -> Option<WayOut>;
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::CALLS;

    /// `any` for a type that only one side spells out.
    fn typescript(rust: &str) -> String {
        let rust = rust.replace(['&', ' '], "");
        if let Some(inner) = rust.strip_prefix("Option<").and_then(|rest| rest.strip_suffix('>')) {
            return format!("{} | null", typescript(inner));
        }
        let shared = ["Point", "Click", "Key", "Intent", "Direction", "Visibility", "Press"];
        match rust.as_str() {
            "u16" | "u32" | "i32" | "usize" | "f64" | "FrameId" => "number".into(),
            "bool" => "boolean".into(),
            "String" | "Url" => "string".into(),
            name if shared.contains(&name) => rust,
            _ => "any".into(),
        }
    }

    #[test]
    fn the_scripts_are_checked_against_these_calls() {
        let mut scripts = BTreeMap::<&str, String>::new();
        for (script, function, arguments, reply) in CALLS {
            let argument = |(index, kind): (usize, &&str)| format!("arg{index}: {}", typescript(kind));
            let arguments = arguments.iter().enumerate().map(argument).collect::<Vec<_>>().join(", ");
            let reply = typescript(reply).replace("null", "null | undefined");
            *scripts.entry(script).or_default() += &format!("    {function}: ({arguments}) => Reply<{reply}>;\n");
        }
        let scripts: String = scripts.iter().map(|(name, members)| format!("  {name}: {{\n{members}  }};\n")).collect();
        let file = format!(
            "// Written from `tabs/page/calls.rs` by `UPDATE_EXPECT=1 cargo test -p gannet-browser`.\n\n\
            type Reply<T> = T | Promise<T>;\n\ninterface Scripts {{\n{scripts}}}\n"
        );
        expect_test::expect_file!["../../../../../extension/content/act/calls.d.ts"].assert_eq(&file);
    }
}
