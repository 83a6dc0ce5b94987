//! Colours code by its comments, strings, numbers and keywords.
//!
//! A grammar library would be larger than the rest of the sidebar, for snippets of a few lines.

use crate::{Node, Tag};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token {
    Comment,
    String,
    Number,
    Keyword,
}

struct Syntax {
    names: &'static str,
    /// Opening and closing marks.
    comments: &'static [(&'static str, &'static str)],
    quotes: &'static [&'static str],
    keywords: &'static str,
}

const SLASHES: &[(&str, &str)] = &[("//", "\n"), ("/*", "*/")];
const HASH: &[(&str, &str)] = &[("#", "\n")];

const SYNTAXES: &[Syntax] = &[
    Syntax {
        names: "rust rs",
        comments: SLASHES,
        quotes: &["\""],
        keywords: "as async await break const continue crate dyn else enum false fn for if impl in let loop match mod \
            move mut pub ref return self Self static struct super trait true type unsafe use where while",
    },
    Syntax {
        names: "javascript js jsx mjs typescript ts tsx json jsonc",
        comments: SLASHES,
        quotes: &["\"", "'", "`"],
        keywords: "async await break case catch class const continue default delete do else export extends false \
            finally for from function if import in instanceof interface let new null of return switch this throw true \
            try type typeof undefined var while yield",
    },
    Syntax {
        names: "c h cpp c++ csharp cs c# java kotlin kt scala swift go golang dart php zig",
        comments: SLASHES,
        quotes: &["\"", "'", "`"],
        keywords: "auto bool break case catch char class const continue default defer do double else enum extends \
            false final float fn for fun func function go if import include int interface let long namespace new nil \
            null package private protected public range return static struct switch template this throw true try \
            type typedef using val var void while",
    },
    Syntax {
        names: "python py ruby rb r perl elixir julia",
        comments: HASH,
        quotes: &["\"\"\"", "'''", "\"", "'"],
        keywords: "and as assert async await break class continue def del do elif else elsif end except False false \
            finally for from function if import in is lambda module nil None not or pass raise return True true try \
            unless while with yield",
    },
    Syntax {
        names: "sh bash shell zsh fish console powershell dockerfile makefile yaml yml toml ini",
        comments: HASH,
        quotes: &["\"", "'"],
        keywords: "case do done elif else esac export false fi for function if in local null return then true while",
    },
    Syntax {
        names: "sql mysql postgresql sqlite",
        comments: &[("--", "\n"), ("/*", "*/")],
        quotes: &["'"],
        keywords: "ALTER AND AS BY CASE CREATE DELETE DESC DISTINCT DROP ELSE END FROM GROUP HAVING IN INSERT INTO IS \
            JOIN LEFT LIMIT NOT NULL ON OR ORDER SELECT SET TABLE THEN UNION UPDATE VALUES WHEN WHERE WITH",
    },
    Syntax { names: "css scss less", comments: &[("/*", "*/")], quotes: &["\"", "'"], keywords: "important media" },
    Syntax { names: "html xml svg vue", comments: &[("<!--", "-->")], quotes: &["\""], keywords: "" },
];

pub(crate) fn highlight(code: &str, language: &str) -> Vec<Node> {
    let Some(syntax) = SYNTAXES.iter().find(|syntax| syntax.names.split(' ').any(|name| name == language)) else {
        return vec![Node::Text(code.into())];
    };
    let mut nodes = Vec::new();
    let mut at = 0;
    while at < code.len() {
        let (token, length) = syntax.next(&code[..at], &code[at..]);
        let text = &code[at..at + length];
        match (token, nodes.last_mut()) {
            (Some(token), _) => nodes.push(Node::Element(Tag::Token(token), vec![Node::Text(text.into())])),
            (None, Some(Node::Text(plain))) => plain.push_str(text),
            (None, _) => nodes.push(Node::Text(text.into())),
        }
        at += length;
    }
    nodes
}

impl Syntax {
    /// What `rest` starts with, and its length, which is never zero.
    fn next(&self, before: &str, rest: &str) -> (Option<Token>, usize) {
        // Neither `https://` nor `$#` starts a comment.
        let may_comment = !before.ends_with([':', '$', '{']);
        if let Some((open, close)) = self.comments.iter().find(|(open, _)| may_comment && rest.starts_with(open)) {
            let end = rest[open.len()..].find(close).map_or(rest.len(), |at| open.len() + at + close.len());
            return (Some(Token::Comment), end);
        }
        if let Some(quote) = self.quotes.iter().find(|quote| rest.starts_with(**quote)) {
            return (Some(Token::String), string_length(rest, quote));
        }
        let word = rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default();
        if word.is_empty() {
            (None, rest.chars().next().map_or(1, char::len_utf8))
        } else if word.starts_with(|letter: char| letter.is_ascii_digit()) {
            (Some(Token::Number), word.len())
        } else {
            (self.is_keyword(word).then_some(Token::Keyword), word.len())
        }
    }

    /// A keyword that is listed in capitals may be written in any case.
    fn is_keyword(&self, word: &str) -> bool {
        let capitals = word.to_ascii_uppercase();
        self.keywords.split(' ').any(|keyword| keyword == word || keyword == capitals)
    }
}

/// An unclosed string ends with its line, so that a stray apostrophe does not colour all the rest.
fn string_length(text: &str, quote: &str) -> usize {
    let spans_lines = quote.len() > 1 || quote == "`";
    let mut escaped = false;
    for (at, letter) in text.char_indices().skip(quote.len()) {
        if !escaped && text[at..].starts_with(quote) {
            return at + quote.len();
        }
        if letter == '\n' && !spans_lines {
            return at;
        }
        escaped = !escaped && letter == '\\';
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn print(nodes: &[Node], marked: bool) -> String {
        let print_one = |node: &Node| match node {
            Node::Text(text) => text.clone(),
            Node::Element(Tag::Token(token), inner) if marked => format!("{token:?}<{}>", print(inner, marked)),
            Node::Element(_, inner) => print(inner, marked),
        };
        nodes.iter().map(print_one).collect()
    }

    #[track_caller]
    fn check(language: &str, code: &str, expected: &str) {
        assert_eq!(print(&highlight(code, language), true), expected);
    }

    #[test]
    fn each_kind_of_token_is_found() {
        check(
            "rust",
            r#"let a1 = ("\"", 42); // if"#,
            r#"Keyword<let> a1 = (String<"\"">, Number<42>); Comment<// if>"#,
        );
        check("sql", "select 1", "Keyword<select> Number<1>");
    }

    #[test]
    fn an_unclosed_string_ends_with_its_line() {
        check("yaml", "a: it's\nb: true", "a: itString<'s>\nb: Keyword<true>");
    }

    #[test]
    fn an_unknown_language_stays_plain() {
        check("", "if 1", "if 1");
    }

    #[test]
    fn code_that_is_cut_off_anywhere_keeps_every_character() {
        let code = "é /* ü */ '''a\\é''' \"щ\\\" `x\n` <!-- # -- 9é //";
        for syntax in SYNTAXES {
            let language = syntax.names.split(' ').next().unwrap();
            for (end, _) in code.char_indices() {
                assert_eq!(print(&highlight(&code[..end], language), false), code[..end]);
            }
        }
    }
}
