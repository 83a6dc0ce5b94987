//! The few CSS properties that decide whether text is seen, and where its lines break.

use cssparser::{Delimiter, ParseError, Parser, Token};

use super::variables::Written;

bitflags::bitflags! {
    /// Each flag is decided by one property, so that the cascade can set and clear them apart.
    #[derive(Debug, Default, Clone, Copy, PartialEq)]
    pub struct Style: u32 {
        const NONE = 1;
        const BLOCK = 1 << 1;
        /// A flex or grid container, whose children are blocks.
        const FLEX = 1 << 2;
        const HIDDEN = 1 << 3;
        const TRANSPARENT = 1 << 4;
        const TINY = 1 << 5;
        const ABSOLUTE = 1 << 6;
        const FIXED = 1 << 7;
        const RELATIVE = 1 << 8;
        const FAR_SIDEWAYS = 1 << 9;
        const FAR_UP = 1 << 10;
        const OUTDENTED = 1 << 11;
        const CLIPPED = 1 << 12;
        const SHRUNK = 1 << 13;
        const NO_WIDTH = 1 << 14;
        const NO_HEIGHT = 1 << 15;
        const CROPS = 1 << 16;
        const PRE = 1 << 17;
        const ANIMATED = 1 << 18;
        /// Text in no colour, or in that of its background.
        const CAMOUFLAGED = 1 << 19;
        const WHITE = 1 << 20;
        /// Stands on something other than white.
        const PAINTED = 1 << 21;
        const STRUCK = 1 << 22;
        /// Moved by all of its own size, which takes a drawer off the screen.
        const SLID = 1 << 23;
    }
}

impl Style {
    pub const POSITIONED: Self = Self::ABSOLUTE.union(Self::FIXED);
    pub const FAR_OFF: Self = Self::FAR_SIDEWAYS.union(Self::FAR_UP);
    pub const INK: Self = Self::CAMOUFLAGED.union(Self::WHITE);
    pub const INHERITED: Self =
        Self::HIDDEN.union(Self::TINY).union(Self::OUTDENTED).union(Self::PRE).union(Self::INK).union(Self::PAINTED);
}

/// The effect of one rule or `style` attribute.
#[derive(Debug, Default, Clone, Copy)]
pub struct Declarations {
    pub decided: Style,
    pub values: Style,
    important: Style,
}

/// Gathers declarations one by one, since a colour is judged against the background beside it.
#[derive(Default)]
pub struct Block {
    all: Declarations,
    colour: Option<String>,
    background: Option<String>,
    /// The variables that it sets.
    pub definitions: Vec<Written>,
    /// What it takes from variables.
    pub references: Vec<Written>,
}

impl Block {
    pub fn of_attribute(style: &str) -> Self {
        let (mut input, mut block) = (Parser::new(style), Self::default());
        while !input.is_exhausted() {
            // A bad declaration does not spoil the next.
            let _ = input.parse_until_after(Delimiter::Semicolon, |input| {
                let property = input.expect_ident_cloned()?;
                input.expect_colon()?;
                block.read(&property, input)
            });
        }
        block
    }

    /// Fails on what is no declaration, such as the nested rule `a:hover {…}`.
    pub fn read(&mut self, property: &str, input: &mut Parser) -> Result<(), ParseError<()>> {
        let (value, important) = read_value(input)?;
        match (&*property.to_ascii_lowercase(), value.trim()) {
            ("color", value) => self.colour = Some(canonical_colour(value).into()),
            ("background" | "background-color" | "background-image", value) => {
                self.background = Some(canonical_colour(value).into());
            }
            (property, value) => {
                self.all.declare(effect(property, value), important);
                self.note(property, value, important);
            }
        }
        Ok(())
    }

    fn note(&mut self, property: &str, value: &str, important: bool) {
        let defines = property.starts_with("--");
        // A value that follows a `var()` takes its place.
        if !defines {
            self.references.retain(|it| it.property != property || (it.important && !important));
        }
        if Written::is_worth_keeping(property, value) {
            let kept = if defines { &mut self.definitions } else { &mut self.references };
            kept.push(Written { property: property.into(), value: value.into(), important });
        }
    }

    /// Its effect if no variable is known.
    pub fn declarations(&self) -> Declarations {
        let (mut all, colour, background) = (self.all, self.colour.as_deref(), self.background.as_deref());
        let is_blank = |colour| matches!(colour, "white" | "transparent" | "none");
        all.values.set(Style::PAINTED, background.is_some_and(|background| !is_blank(background)));
        all.decided |= all.values & Style::PAINTED;
        if let Some(colour) = colour.filter(|colour| !matches!(*colour, "inherit" | "unset" | "initial")) {
            // Transparent text with a background is how gradient headings are made.
            let unseen = background.map_or(colour == "transparent", |background| background == colour);
            all.declare((Style::INK, only(Style::CAMOUFLAGED, unseen) | only(Style::WHITE, colour == "white")), false);
        }
        all
    }
}

/// A value in lower case and without comments, and whether it is `!important`.
fn read_value(input: &mut Parser) -> Result<(String, bool), ParseError<()>> {
    let (mut value, mut important) = (String::new(), false);
    loop {
        let start = input.position();
        match input.next_including_whitespace_and_comments() {
            Err(_) => break,
            Ok(Token::CurlyBracketBlock) => return Err(ParseError::unexpected_token()),
            Ok(Token::Delim('!')) => {
                input.expect_ident_matching("important")?;
                input.expect_exhausted()?;
                important = true;
            }
            Ok(Token::Comment(_)) => {}
            Ok(Token::Ident(word)) => value.push_str(word),
            Ok(token) => {
                if matches!(token, Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock) {
                    // Only the end of the block is wanted.
                    let _ = input.parse_nested_block(|_| Ok::<_, ParseError<()>>(()));
                }
                value.push_str(input.slice_from(start));
            }
        }
    }
    value.make_ascii_lowercase();
    Ok((value, important))
}

impl Declarations {
    /// With the `value` that a reference has come to.
    pub fn resolved(mut self, reference: &Written, value: &str) -> Self {
        self.declare(effect(&reference.property, value), reference.important);
        self
    }

    pub fn normal(self) -> Self {
        Self { decided: self.decided - self.important, important: Style::empty(), ..self }
    }

    pub fn important(self) -> Option<Self> {
        (!self.important.is_empty()).then_some(Self { decided: self.important, ..self })
    }

    /// Applies declarations, given from the weakest to the strongest.
    pub fn cascade(style: Style, declarations: impl Iterator<Item = Self>) -> Style {
        let mut all = Self { values: style, ..Self::default() };
        for next in declarations {
            all.declare((next.decided - next.important, next.values), false);
            all.declare((next.important, next.values), true);
        }
        all.values
    }

    fn declare(&mut self, (decided, values): (Style, Style), important: bool) {
        let decided = if important { decided } else { decided - self.important };
        self.values = (self.values - decided) | (values & decided);
        self.decided |= decided;
        self.important |= only(decided, important);
    }
}

/// The flags that a declaration decides, and those of them that it sets.
fn effect(property: &str, value: &str) -> (Style, Style) {
    let flag = |flag: Style, on: bool| (flag, only(flag, on));
    let below = |limit: f32| pixels(value).is_some_and(|length| length < limit);
    let far = || pixels(value).is_some_and(|length| length <= -999.0 || length >= 9000.0);
    match property {
        "display" => (Style::NONE | Style::BLOCK | Style::FLEX, display(value)),
        "visibility" => flag(Style::HIDDEN, matches!(value, "hidden" | "collapse")),
        "content-visibility" if value == "hidden" => flag(Style::CLIPPED, true),
        "opacity" => flag(Style::TRANSPARENT, below(0.05)),
        "font-size" | "font" => flag(Style::TINY, below(3.0)),
        "position" => (Style::POSITIONED | Style::RELATIVE, position(value)),
        "left" | "right" => flag(Style::FAR_SIDEWAYS, far()),
        "top" => flag(Style::FAR_UP, below(-998.0)),
        "text-indent" | "margin-left" if below(-998.0) => flag(Style::OUTDENTED, true),
        "clip" | "clip-path" => flag(Style::CLIPPED, clips_all(value)),
        "width" | "max-width" => flag(Style::NO_WIDTH, below(1.5)),
        "height" | "max-height" => flag(Style::NO_HEIGHT, below(1.5)),
        // A box of no height with padding is how a video keeps its shape.
        "padding-bottom" | "padding-top" if value.ends_with('%') => flag(Style::NO_HEIGHT, false),
        "overflow" | "overflow-y" => flag(Style::CROPS, matches!(value, "hidden" | "clip")),
        "white-space" => flag(Style::PRE, value.starts_with("pre") || value == "break-spaces"),
        "text-decoration" | "text-decoration-line" => flag(Style::STRUCK, value.contains("line-through")),
        "transform" => (Style::SHRUNK | Style::SLID | Style::ANIMATED, transform(value)),
        "scale" if value == "0" => flag(Style::SHRUNK, true),
        "filter" if value == "opacity(0)" => flag(Style::TRANSPARENT, true),
        "text-indent" if value == "100%" => flag(Style::OUTDENTED, true),
        "transition" | "transition-property" | "animation" | "animation-name" | "will-change" => {
            flag(Style::ANIMATED, value != "none")
        }
        _ => Default::default(),
    }
}

fn only(flags: Style, on: bool) -> Style {
    if on { flags } else { Style::empty() }
}

fn display(value: &str) -> Style {
    match value {
        "none" => Style::NONE,
        "flex" | "grid" => Style::BLOCK | Style::FLEX,
        _ => only(Style::BLOCK, !value.contains("inline") && value != "contents"),
    }
}

fn position(value: &str) -> Style {
    match value {
        "absolute" => Style::ABSOLUTE,
        "fixed" => Style::FIXED,
        _ => only(Style::RELATIVE, value == "relative"),
    }
}

fn transform(value: &str) -> Style {
    let slides = value.starts_with("translate") && value.split(['(', ',', ')', ' ', '-']).any(|term| term == "100%");
    only(Style::SHRUNK, value == "scale(0)" || moves_far_off(value))
        | only(Style::SLID, slides)
        | only(Style::ANIMATED, value != "none")
}

fn moves_far_off(transform: &str) -> bool {
    transform
        .split(['(', ',', ')'])
        .any(|term| term.trim().starts_with("-999") || pixels(term.trim()).is_some_and(|it| it < -1600.0))
}

fn clips_all(value: &str) -> bool {
    match value.trim_end_matches(')').split_once('(') {
        Some(("rect", sides)) => sides.split([',', ' ']).filter_map(pixels).all(|side| side <= 1.0),
        Some(("inset", "50%" | "100%") | ("circle", "0")) => true,
        _ => false,
    }
}

/// A length or a bare number, roughly.
fn pixels(value: &str) -> Option<f32> {
    let unit = value.trim_start_matches(|character: char| character.is_ascii_digit() || ".-+".contains(character));
    let number: f32 = value[..value.len() - unit.len()].parse().ok()?;
    match unit {
        "" | "px" | "pt" => Some(number),
        "em" | "rem" | "vw" | "vh" => Some(number * 16.0),
        _ => (number == 0.0 && !unit.starts_with(' ')).then_some(0.0),
    }
}

fn canonical_colour(value: &str) -> &str {
    match value {
        "#fff" | "#ffffff" | "rgb(255,255,255)" | "rgb(255, 255, 255)" => "white",
        "#000" | "#000000" | "rgb(0,0,0)" | "rgb(0, 0, 0)" => "black",
        "rgba(0,0,0,0)" | "rgba(0, 0, 0, 0)" | "#0000" => "transparent",
        _ => value,
    }
}
