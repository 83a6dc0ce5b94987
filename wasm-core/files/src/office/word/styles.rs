//! The formatting of a Word document's paragraphs and runs, each setting taken from the nearest style that has it.

use std::collections::HashMap;

use roxmltree::Node;

use crate::{
    office::{
        line::{Look, Script},
        symbols::{Font, Fonts},
        tree::{is_on, outermost},
    },
    package::Xml,
};

/// Of styles that are based on one another.
const MAX_DEPTH: usize = 40;
/// In half points.
const SMALLEST_READABLE: u32 = 4;

pub struct Styles<'x>(HashMap<&'x str, Style<'x>>);

#[derive(Default, Clone, Copy)]
pub struct Style<'x> {
    pub paragraph: ParagraphFormat<'x>,
    pub run: RunFormat,
}

#[derive(Default, Clone, Copy)]
pub struct ParagraphFormat<'x> {
    pub list: Option<&'x str>,
    pub is_shaded: bool,
    depth: Option<usize>,
    /// As in "List Bullet 2".
    named_depth: Option<usize>,
    /// As in "heading 2".
    named_level: Option<u32>,
    outline_level: Option<u32>,
}

#[derive(Default, Clone, Copy)]
pub struct RunFormat {
    ascii_font: Option<Font>,
    latin_font: Option<Font>,
    other_font: Option<Font>,
    /// A run may put back on the line what its style raises.
    script: Option<Option<Script>>,
    is_struck: Option<bool>,
    is_struck_twice: Option<bool>,
    is_bold: Option<bool>,
    is_italic: Option<bool>,
    is_hidden: Option<bool>,
    is_tiny: Option<bool>,
    is_white: Option<bool>,
    is_shaded: bool,
}

impl<'x> Styles<'x> {
    pub fn of(root: Node<'x, 'x>) -> Self {
        let entry = |node: Node<'x, 'x>| Some((node.attr("styleId")?, (Style::of(node), node.value("basedOn"))));
        let own: HashMap<_, _> = outermost(root, &["style"]).filter_map(entry).collect();
        let resolved = |first: &(Style<'x>, Option<&'x str>)| {
            let bases = std::iter::successors(own.get(first.1.unwrap_or_default()), |(_, base)| own.get((*base)?));
            bases.take(MAX_DEPTH).fold(first.0, |style, (base, _)| Style {
                paragraph: style.paragraph.or(base.paragraph),
                run: style.run.or(base.run),
            })
        };
        Self(own.iter().map(|(id, style)| (*id, resolved(style))).collect())
    }

    pub fn of_paragraph(&self, paragraph: Node<'x, 'x>) -> Style<'x> {
        let own = paragraph.child("pPr");
        let style = self.named(own.and_then(|it| it.value("pStyle")));
        // A paragraph that is bold as a whole stresses none of its words.
        let run = RunFormat { is_bold: None, is_italic: None, ..style.run };
        Style { paragraph: own.map(ParagraphFormat::of).unwrap_or_default().or(style.paragraph), run }
    }

    pub fn of_run(&self, run: Node, paragraph: &Style) -> RunFormat {
        let own = run.child("rPr");
        let style = self.named(own.and_then(|it| it.value("rStyle")));
        own.map(RunFormat::of).unwrap_or_default().or(style.run).or(paragraph.run)
    }

    fn named(&self, id: Option<&str>) -> Style<'x> {
        id.and_then(|id| self.0.get(id)).copied().unwrap_or_default()
    }
}

impl<'x> Style<'x> {
    fn of(style: Node<'x, 'x>) -> Self {
        // A style's id is in the author's language, and its name always in English.
        let name = style.value("name").unwrap_or_default().to_lowercase();
        let number_after = |start| name.strip_prefix(start)?.rsplit(' ').next()?.parse::<u8>().ok();
        let paragraph = ParagraphFormat {
            named_level: if name == "title" { Some(1) } else { number_after("heading ").map(u32::from) },
            named_depth: number_after("list ").map(|level| usize::from(level.saturating_sub(1))),
            ..style.child("pPr").map(ParagraphFormat::of).unwrap_or_default()
        };
        Self { paragraph, run: style.child("rPr").map(RunFormat::of).unwrap_or_default() }
    }
}

impl<'x> ParagraphFormat<'x> {
    pub fn heading_level(&self) -> Option<u32> {
        self.named_level.or(self.outline_level.filter(|level| *level < 9).map(|level| level + 1))
    }

    /// Its level in the list that counts it.
    pub fn depth(&self) -> usize {
        self.depth.unwrap_or(0)
    }

    pub fn indent(&self) -> usize {
        self.depth.filter(|depth| *depth > 0).or(self.named_depth).unwrap_or(0)
    }

    fn of(properties: Node<'x, 'x>) -> Self {
        let listed = |name| properties.child("numPr")?.value(name);
        Self {
            list: listed("numId"),
            is_shaded: properties.child("shd").is_some(),
            depth: listed("ilvl").and_then(|depth| depth.parse().ok()),
            outline_level: properties.value("outlineLvl").and_then(|level| level.parse().ok()),
            ..Self::default()
        }
    }

    fn or(self, base: Self) -> Self {
        Self {
            list: self.list.or(base.list),
            is_shaded: self.is_shaded || base.is_shaded,
            depth: self.depth.or(base.depth),
            named_depth: self.named_depth.or(base.named_depth),
            named_level: self.named_level.or(base.named_level),
            outline_level: self.outline_level.or(base.outline_level),
        }
    }
}

impl RunFormat {
    pub fn look(&self) -> Look {
        Look {
            link: None,
            script: self.script.flatten(),
            is_struck: self.is_struck == Some(true) || self.is_struck_twice == Some(true),
            is_bold: self.is_bold == Some(true),
            is_italic: self.is_italic == Some(true),
        }
    }

    pub fn fonts(&self) -> Fonts {
        let [ascii, latin, private] =
            [self.ascii_font, self.latin_font, self.other_font].map(Option::unwrap_or_default);
        Fonts { ascii, latin, private }
    }

    pub fn is_hidden(&self) -> bool {
        self.is_hidden == Some(true)
    }

    /// Too small to read, or white on the white of the page.
    pub fn is_illegible(&self, has_ground: bool) -> bool {
        self.is_tiny == Some(true) || (self.is_white == Some(true) && !self.is_shaded && !has_ground)
    }

    fn of(properties: Node) -> Self {
        let switch = |name| properties.child(name).map(is_on);
        let fonts = properties.child("rFonts");
        // A theme's font takes the place of the one that is named.
        let font = |range, theme| fonts?.attr(theme).or(fonts?.attr(range)).map(Font::named);
        let size = properties.value("sz").and_then(|size| size.parse::<u32>().ok());
        Self {
            ascii_font: font("ascii", "asciiTheme"),
            latin_font: font("hAnsi", "hAnsiTheme"),
            other_font: font("eastAsia", "eastAsiaTheme").filter(|font| *font != Font::Ordinary),
            script: properties.value("vertAlign").map(Script::named),
            is_struck: switch("strike"),
            is_struck_twice: switch("dstrike"),
            is_bold: switch("b"),
            is_italic: switch("i"),
            is_hidden: switch("vanish"),
            is_tiny: size.map(|size| size < SMALLEST_READABLE),
            is_white: properties.value("color").map(|colour| colour.eq_ignore_ascii_case("ffffff")),
            is_shaded: properties.child("shd").or(properties.child("highlight")).is_some(),
        }
    }

    fn or(self, base: Self) -> Self {
        Self {
            ascii_font: self.ascii_font.or(base.ascii_font),
            latin_font: self.latin_font.or(base.latin_font),
            other_font: self.other_font.or(base.other_font),
            script: self.script.or(base.script),
            is_struck: self.is_struck.or(base.is_struck),
            is_struck_twice: self.is_struck_twice.or(base.is_struck_twice),
            is_bold: self.is_bold.or(base.is_bold),
            is_italic: self.is_italic.or(base.is_italic),
            is_hidden: self.is_hidden.or(base.is_hidden),
            is_tiny: self.is_tiny.or(base.is_tiny),
            is_white: self.is_white.or(base.is_white),
            is_shaded: self.is_shaded || base.is_shaded,
        }
    }
}
