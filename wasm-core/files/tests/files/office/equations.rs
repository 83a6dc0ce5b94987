//! Equations, which documents and slides store alike.

use super::{slides::slide, word::document};

/// In `equation`, `[x]` is a run.
#[track_caller]
fn check(equation: &str, tex: &str) {
    let runs = equation.replace('[', "<r><t>").replace(']', "</t></r>");
    let paragraph = format!("<p><oMathPara><oMath>{runs}</oMath></oMathPara></p>");
    assert_eq!(document(&paragraph), format!("${tex}$"));
    assert_eq!(slide(&format!("<sp>{paragraph}</sp>")), format!("## Slide 1\n\n${tex}$"));
}

#[test]
fn fractions_roots_and_scripts_keep_their_structure() {
    check("[𝑥=]<f><num>[a+b]</num><den>[2]</den></f>", r"x=\frac{a+b}{2}");
    check("<rad><deg>[3]</deg><e>[8]</e></rad><rad><deg/><e>[2]</e></rad>", r"\sqrt[3]{8}\sqrt{2}");
    check("<sSup><e>[10]</e><sup>[6]</sup></sSup>[5%]", r"10^{6}5\%");
    check("<sPre><sub>[6]</sub><sup>[14]</sup><e>[C]</e></sPre>", "{}_{6}^{14}C");
    check("<nary><sub>[0]</sub><sup>[1]</sup><e>[x]</e></nary>", "∫_{0}^{1} x");
    check("<acc><accPr><chr val='\u{20d7}'/></accPr><e>[v]</e></acc><del>[gone]</del>", r"\vec{v}");
}

#[test]
fn matrices_binomials_and_brackets_are_told_apart() {
    let matrix = "<m><mr><e>[1]</e><e>[2]</e></mr><mr><e>[3]</e><e>[4]</e></mr></m>";
    check(&format!("<d><e>{matrix}</e></d>"), r"(\begin{matrix}1 & 2 \\ 3 & 4\end{matrix})");
    check("<d><e><f><fPr><type val='noBar'/></fPr><num>[n]</num><den>[k]</den></f></e></d>", r"\binom{n}{k}");
    check("<d><dPr><begChr val='|'/><endChr val='|'/></dPr><e>[x]</e></d>", "|x|");
    check("<d><dPr><sepChr val=','/></dPr><e>[1]</e><e>[2]</e></d>", "(1,2)");
    check("<eqArr><e>[a&amp;=1]</e><e>[2b&amp;=3]</e></eqArr>", r"\begin{aligned}a&=1 \\ 2b&=3\end{aligned}");
}

#[test]
fn an_equation_of_any_depth_keeps_its_text() {
    check(&format!("{}[x]{}", "<box><e>".repeat(20_000), "</e></box>".repeat(20_000)), "x");
}
