//! Whether `@media`, `@container` and `@supports` hold in a current browser on a desktop screen.

use cssparser::{ParseError, Parser, Token, match_ignore_ascii_case};

const WIDTH: f32 = 1280.0;
const HEIGHT: f32 = 800.0;
const MAX_PARENTHESES: u8 = 12;

/// `None` is unknown, which counts as false even after `not`.
type Truth = Option<bool>;
/// Judges what is in an innermost pair of parentheses.
type Test = fn(&mut Parser) -> Truth;

pub fn suits_screen(queries: &str) -> bool {
    queries.trim().is_empty() || any_holds(queries, media_query)
}

/// Nothing is laid out, so every container is taken to be as large as the screen.
pub fn suits_container(queries: &str) -> bool {
    any_holds(queries, |input| {
        let _name = input.try_parse(|input| word(input).filter(|word| word != "not").ok_or(()));
        condition(input, media_feature)
    })
}

pub fn is_supported(text: &str) -> bool {
    any_holds(text, |input| condition(input, standard_declaration))
}

fn any_holds(list: &str, judge: Test) -> bool {
    let mut input = Parser::new(list);
    input.set_nested_block_limit(MAX_PARENTHESES);
    input.parse_comma_separated_ignoring_errors(|input| Ok::<_, ParseError<()>>(judge(input))).contains(&Some(true))
}

fn media_query(input: &mut Parser) -> Truth {
    let start = input.state();
    let negated = takes(input, "not");
    takes(input, "only");
    let Some(medium) = word(input) else {
        input.reset(&start);
        return condition(input, media_feature);
    };
    let features = if takes(input, "and") { condition(input, media_feature) } else { Some(true) };
    let holds = if matches!(&*medium, "all" | "screen") { features? } else { false };
    Some(holds != negated)
}

fn condition(input: &mut Parser, test: Test) -> Truth {
    if takes(input, "not") {
        return operand(input, test).map(|holds| !holds);
    }
    let mut truth = operand(input, test);
    while !input.is_exhausted() {
        // One true operand decides `or`, and one false operand `and`.
        let decisive = match &*word(input)? {
            "or" => true,
            "and" => false,
            _ => return None,
        };
        let next = operand(input, test);
        truth = if [truth, next].contains(&Some(decisive)) { Some(decisive) } else { truth.and(next) };
    }
    truth
}

fn operand(input: &mut Parser, test: Test) -> Truth {
    match input.next().ok()? {
        Token::ParenthesisBlock => {}
        Token::Function(name) if name.eq_ignore_ascii_case("selector") => return Some(true),
        _ => return None,
    }
    let inside = input.parse_nested_block(|input| {
        let start = input.state();
        let is_nested = takes(input, "not") || matches!(input.next(), Ok(Token::ParenthesisBlock | Token::Function(_)));
        input.reset(&start);
        Ok::<_, ParseError<()>>(if is_nested { condition(input, test) } else { test(input) })
    });
    inside.ok()?
}

/// Pages test for a vendor's prefix to single out an old or another browser.
fn standard_declaration(input: &mut Parser) -> Truth {
    let is_prefixed = |word: &str| word.starts_with('-') && !word.starts_with("--");
    let property = word(input)?;
    input.expect_colon().ok()?;
    let value = word(input).unwrap_or_default();
    while input.next().is_ok() {}
    Some(!is_prefixed(&property) && !is_prefixed(&value))
}

fn media_feature(input: &mut Parser) -> Truth {
    let start = input.state();
    if let Some(name) = word(input) {
        if input.is_exhausted() {
            return size(&name).map(|_| true).or_else(|| setting(&name).map(|value| value != "no-preference"));
        }
        if input.expect_colon().is_ok() {
            return match name.split_at_checked(4) {
                _ if let Some(value) = setting(&name) => Some(word(input)? == value),
                Some(("min-", name)) => Some(size(name)? >= length(input)?),
                Some(("max-", name)) => Some(size(name)? <= length(input)?),
                _ => Some(size(&name)? == length(input)?),
            };
        }
    }
    input.reset(&start);
    range(input)
}

/// Such as `width >= 48rem` or `400px < width < 700px`.
fn range(input: &mut Parser) -> Truth {
    let mut left = length(input)?;
    let mut holds = true;
    loop {
        let Token::Delim(sign) = *input.next().ok()? else { return None };
        let or_equal = input.try_parse(|input| input.expect_delim('=')).is_ok();
        let right = length(input)?;
        holds &= match sign {
            '<' => left < right,
            '>' => left > right,
            '=' => left == right,
            _ => return None,
        } || (or_equal && left == right);
        if input.is_exhausted() {
            return Some(holds);
        }
        left = right;
    }
}

/// In pixels, or for a resolution in dots to each. The name of a size stands for that size.
fn length(input: &mut Parser) -> Option<f32> {
    match input.next().ok()? {
        Token::Ident(name) => size(name),
        Token::Number { value: 0.0, .. } => Some(0.0),
        Token::Function(name) if name.eq_ignore_ascii_case("calc") => {
            input.parse_nested_block(|input| Ok::<_, ParseError<()>>(sum(input))).ok()?
        }
        Token::Dimension { value, unit, .. } => match_ignore_ascii_case! { unit,
            "px" | "dppx" | "x" => Some(*value),
            "dpi" => Some(value / 96.0),
            "em" | "rem" => Some(value * 16.0),
            _ => None,
        },
        _ => None,
    }
}

fn sum(input: &mut Parser) -> Option<f32> {
    let mut sum = length(input)?;
    while !input.is_exhausted() {
        sum += match input.next().ok()? {
            Token::Delim('+') => length(input)?,
            Token::Delim('-') => -length(input)?,
            _ => return None,
        };
    }
    Some(sum)
}

fn size(feature: &str) -> Option<f32> {
    match_ignore_ascii_case! { feature,
        "width" | "device-width" | "inline-size" => Some(WIDTH),
        "height" | "device-height" | "block-size" => Some(HEIGHT),
        "resolution" => Some(1.0),
        _ => None,
    }
}

fn setting(feature: &str) -> Option<&'static str> {
    match feature {
        "orientation" => Some("landscape"),
        "hover" | "any-hover" => Some("hover"),
        "pointer" | "any-pointer" => Some("fine"),
        "prefers-color-scheme" => Some("light"),
        "prefers-reduced-motion" => Some("no-preference"),
        _ => None,
    }
}

fn word(input: &mut Parser) -> Option<String> {
    input.expect_ident().ok().map(|word| word.to_ascii_lowercase())
}

fn takes(input: &mut Parser, keyword: &str) -> bool {
    input.try_parse(|input| input.expect_ident_matching(keyword)).is_ok()
}
