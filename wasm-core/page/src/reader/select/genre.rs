//! What kind of page this is. Replies are boilerplate under an article, and the point of a thread.

use super::{Marks, Page};
use crate::{document::name, reader::blocks::Block};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Genre {
    Article,
    Thread,
    Product,
    Application,
    Other,
}

impl Genre {
    pub fn of(page: &Page) -> Self {
        if is_product(page) {
            Self::Product
        } else if is_thread(page) {
            Self::Thread
        } else if page.metadata.has_type(&["article", "blogposting", "recipe"]) {
            Self::Article
        } else if is_application(page) {
            Self::Application
        } else {
            Self::Other
        }
    }
}

/// A short line with an amount of money.
pub fn is_price(block: &Block) -> bool {
    const CODES: [&str; 10] = ["EUR", "USD", "GBP", "CHF", "CAD", "AUD", "руб", "zł", " kr", "元"];
    let text = &block.text;
    text.len() < 160
        && text.contains(|character: char| character.is_ascii_digit())
        && (text.contains(['$', '€', '£', '¥', '₽', '₹', '￥']) || CODES.iter().any(|code| text.contains(code)))
}

fn is_thread(page: &Page) -> bool {
    const PLACES: [&str; 9] =
        ["forum", "thread", "topic.php", "/questions/", "/discussion", "/comments/", "/issues/", "/pull/", "/t/"];
    if page.metadata.has_type(&["discussionforumposting", "qapage"]) {
        return true;
    }
    let with = |marks: Marks| page.marks.iter().filter(move |each| each.intersects(marks));
    if with(Marks::COMMENTS | Marks::POST).count() < 2 || page.metadata.has_type(&["newsarticle", "blogposting"]) {
        return false;
    }
    let address = page.layout.document.url.as_ref().filter(|url| url.scheme() != "file");
    let is_forum_address = address.is_some_and(|url| PLACES.iter().any(|place| url.as_str().contains(place)));
    let opening = longest(page, |marks| !marks.is_chrome());
    let is_named = || {
        !page.metadata.has_type(&["article"])
            && opening.is_some_and(|opening| page.marks[opening].contains(Marks::FORUM))
    };
    let reply = longest(page, |marks| marks.contains(Marks::COMMENTS));
    // Where the opening post is itself marked as a comment, there is nothing else for it to be under.
    let is_all_comments = || reply.is_some() && opening.is_none_or(|opening| page.blocks[opening].prose() == 0);
    let is_alike = || opening.is_some_and(|opening| is_one_of_many_posts(page, opening));
    is_forum_address || is_named() || is_all_comments() || is_alike() || is_mostly_replies(page)
}

/// On a page of questions and answers, the replies are the answers, and comments stand between them.
pub fn has_remarks_on_answers(page: &Page) -> bool {
    let from_first_comment =
        page.blocks.iter().zip(&page.marks).skip_while(|(_, marks)| !marks.contains(Marks::COMMENTS));
    let answers = from_first_comment.filter(|(_, marks)| **marks & (Marks::POST | Marks::CHROME) == Marks::POST);
    page.metadata.has_type(&["qapage"])
        && !page.metadata.has_type(&["discussionforumposting"])
        && answers.filter(|(block, _)| block.prose() > 0).count() >= 3
}

/// A few lines, with no `<article>` around them, that start a long discussion.
fn is_mostly_replies(page: &Page) -> bool {
    let prose = |wanted: fn(&Marks) -> bool| {
        page.blocks.iter().zip(&page.marks).filter(move |(_, marks)| wanted(marks)).map(|(block, _)| block.prose())
    };
    let replies = || prose(|marks| marks.contains(Marks::COMMENTS)).filter(|prose| *prose > 0);
    let opening: u32 = prose(|marks| !marks.is_chrome()).sum();
    let is_article = page.layout.lead.is_some_and(|lead| page.marks[lead].contains(Marks::ARTICLE));
    !is_article && replies().count() >= 12 && opening < 2000 && replies().sum::<u32>() > 3 * opening
}

fn longest(page: &Page, wanted: impl Fn(Marks) -> bool) -> Option<usize> {
    (0..page.blocks.len()).filter(|&index| wanted(page.marks[index])).max_by_key(|&index| page.blocks[index].own_size())
}

/// A forum wraps every post alike, and usually puts a name above each.
fn is_one_of_many_posts(page: &Page, post: usize) -> bool {
    let wrapper = |block: usize| {
        let home = page.layout.homes[block];
        std::iter::once(home).chain(home.ancestors().take(2)).find_map(|node| node.attribute(&name!("class")))
    };
    let is_name = |block: &usize| {
        page.marks[*block] & (Marks::AUTHOR | Marks::REVIEWS) == Marks::AUTHOR && page.blocks[*block].prose() == 0
    };
    let mut under_names = (0..page.blocks.len()).filter(is_name).filter_map(|name| {
        (name + 1..page.blocks.len())
            .take(4)
            .take_while(|block| !is_name(block))
            .find(|block| wrapper(*block) == wrapper(post))
    });
    let has_comment_alike =
        || longest(page, |marks| marks.contains(Marks::COMMENTS)).is_some_and(|reply| wrapper(reply) == wrapper(post));
    wrapper(post).is_some() && (under_names.nth(1).is_some() || has_comment_alike())
}

fn is_product(page: &Page) -> bool {
    let near_lead = page.layout.lead.map_or(&[][..], |lead| &page.blocks[lead..page.blocks.len().min(lead + 40)]);
    let can_buy = |block: &Block| {
        let text = if block.tally.buttons > 0 { block.text.to_lowercase() } else { String::new() };
        ["to cart", "to bag", "to basket", "buy now", "warenkorb", "panier", "в корзину", "купить"]
            .iter()
            .any(|words| text.contains(words))
    };
    let is_declared = page.metadata.declares_product();
    // Blogging software calls every page an "article", even a shop's.
    let is_other = page.metadata.has_type(&["newsarticle", "collectionpage", "posting", "qapage"]);
    let has_one_button = near_lead.iter().filter(|block| can_buy(block)).count() == 1;
    let is_offered = if page.metadata.has_type(&["article"]) {
        is_declared && has_one_button
    } else {
        is_declared || has_one_button
    };
    !is_other && is_offered && near_lead.iter().any(is_price)
}

/// Fields and buttons outweigh the prose, on a page that is neither a shop nor written to be found.
fn is_application(page: &Page) -> bool {
    let free = || page.blocks.iter().zip(&page.marks).filter(|(_, marks)| !marks.is_chrome());
    let total = |measure: fn(&Block) -> u32| free().map(|(block, _)| measure(block)).sum::<u32>();
    let (fields, buttons) = (total(|block| block.tally.fields), total(|block| block.tally.buttons));
    let controls = 2 * fields + if page.metadata.description.is_empty() { buttons } else { 0 };
    let is_mostly_links = 3 * total(|block| block.tally.linked) > total(|block| block.tally.size);
    !page.metadata.has_type(&["product", "organization", "breadcrumb"])
        && controls >= 6
        && total(Block::prose) < 50 * controls
        && !is_mostly_links
        && total(|block| is_price(block).into()) < 6
}
