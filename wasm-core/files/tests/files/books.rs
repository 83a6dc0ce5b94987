//! EPUB and MHTML, which hold pages.

use gannet_files::FileError;

use crate::{read, survivors, zipped};

const BOOK: [(&str, &str); 5] = [
    ("META-INF/container.xml", "<container><rootfile full-path='text/book.opf'/></container>"),
    (
        "text/book.opf",
        "<package xmlns:dc='dc'><dc:title>Tides</dc:title><dc:creator>A. Wren</dc:creator>
        <item id='b' href='a%20b.xhtml'/><item id='a' href='../z.xhtml'/><itemref idref='a'/><itemref idref='b'/></package>",
    ),
    ("z.xhtml", "<html><head><title/><link rel='stylesheet' href='text/s.css'/></head><h1>Ebb</h1><p class='x'>gone</p></html>"),
    ("text/a b.xhtml", "<html><h1>Flood</h1><p><a id='top'/>It&nbsp;rises.<br/>It falls.</p></html>"),
    ("text/s.css", ".x { display: none }"),
];

#[test]
fn a_books_chapters_come_in_the_order_of_its_spine() {
    assert_eq!(
        read(&zipped(&BOOK)).unwrap().markdown(),
        "---\ntitle: Tides\nauthor: A. Wren\n---\n\n# Ebb\n\n# Flood\n\nIt rises.  \nIt falls.\n"
    );
    assert!(survivors(&zipped(&BOOK)) > 0);
}

#[test]
fn a_book_under_drm_says_so() {
    let lock = ("META-INF/encryption.xml", "<encryption><EncryptionMethod Algorithm='aes128-cbc'/></encryption>");
    assert_eq!(read(&zipped(&[&BOOK[..], &[lock]].concat())), Err(FileError::Drm));
}

#[test]
fn a_page_saved_as_one_file_is_that_page_and_claims_no_address() {
    let file = "From: <Saved by a browser>\nMIME-Version: 1.0\nContent-Type: multipart/related;\n\tboundary=\"cut\"\n\n\
        --cut\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\nContent-Location: https://a.test/b/\n\n\
        <link rel=3Dstylesheet href=3D\"cid:s@x\"><p>Le caf=C3=A9 ou=\nvre. <a href=3Dmenu>Menu</a><p class=3Dx>gone</p><iframe src=3D\"cid:f@x\"></iframe>\n\
        --cut\nContent-Type: text/html\nContent-ID: <f@x>\n\n<div><template shadowmode=open>Framed.</template></div>\n\
        --cut\nContent-Type: text/css\nContent-Location: cid:s@x\n\n.x { display: none }\n--cut--\n";
    let reading = read(file.replace('\n', "\r\n").as_bytes()).unwrap();
    assert_eq!(
        (reading.content.as_str(), reading.url),
        ("Le café ouvre. [Menu](https://a.test/b/menu)\n\nFramed.", None)
    );
}
