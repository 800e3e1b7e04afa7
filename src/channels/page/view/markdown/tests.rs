use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn html(source: &str) -> String {
    render(source, None, &|name| (name == "a.png").then(|| "/1".into())).into_string()
}

#[test]
fn markdown_is_rendered() {
    let shown = html("# Plan\n\n**Drop** *the* `users`\ntable\n\n- [a](https://a.example/?b&c)");
    for part in [
        "<h2>Plan</h2>",
        "<strong>Drop</strong> <em>the</em> <code>users</code><br />",
        r#"<li><a href="https://a.example/?b&amp;c""#,
    ] {
        assert!(shown.contains(part), "{shown}");
    }
}

#[test]
fn paths_patterns_and_odd_links_read_as_written() {
    for source in [
        "Delete __init__.py and _old_?",
        "Delete src/*/tests/* and **/build/** in ~/a and ~/b?",
        "Is 2*3*4 right?",
        "单价*（1+税率）*数量",
        "删除**/build/**和**.log",
        "[ERROR]: timeout",
        r"Delete C:\app\.git, D:\tmp\* and \\server\share\_old?",
        "Call handlers[0](event) or [this](javascript:alert(1))?",
    ] {
        assert_eq!(html(source), format!("<p>{source}</p>\n"));
    }
}

#[test]
fn a_list_keeps_its_own_numbers() {
    let list = html("1. a\n7) b\n9) c");
    assert!(list.contains("<li>a</li>"), "{list}");
    assert!(list.contains(r#"<li value="9">c</li>"#), "{list}");
}

#[test]
fn a_continued_command_and_repeated_log_lines_lose_nothing() {
    assert_eq!(html("rm a \\\nb"), "<p>rm a \\<br />b</p>\n");
    assert_eq!(html("[E]: a\n\n[E]: b"), "<p>[E]: a</p>\n<p>[E]: b</p>\n");
}

#[test]
fn hard_wrapped_text_flows() {
    for (source, shown) in [
        (
            "The importer reads every order from the old table and writes it to the\nnew one. \
             It stops at the first row that it cannot read, and says so.\nNothing is lost.",
            "writes it to the new one. It stops at the first row that it cannot read, and says \
             so. Nothing",
        ),
        (
            "- 导入程序会逐行读取旧表里的全部订单，再把它们写入新表，遇到无法读取\n  的行就停下来。",
            "无法读取的行",
        ),
    ] {
        assert!(html(source).contains(shown), "{}", html(source));
    }
}

#[test]
fn lines_that_were_broken_on_purpose_stay_apart() {
    for source in [
        "Host: db1\nport: 5432",
        "rm -rf /srv/app/releases/2024-01 /srv/app/releases/2024-02 /srv/app/tmp\nls /srv/app",
        "The first step copies all of the orders to the new table in batches.\nThe next drops it.",
        "Risk: the importer may stop at a row that it cannot read in the table\nowner: Ann",
        "风险：导入程序遇到无法读取的行会停下来，需要有人手动处理之后再继续\n负责人：小李",
    ] {
        assert!(html(source).contains("<br />"), "{}", html(source));
    }
}

#[test]
fn each_run_of_text_names_its_line() {
    let place = Place {
        question: 0,
        first: 10,
    };
    let source = "# Plan\n\na\u{2028}b **c\nd**\n\n- e\n  ```\n  f\n  g\n  ```";
    let shown = render(source, Some(place), &|_| None).into_string();
    assert!(shown.starts_with(r#"<h2 id="at-0-10">"#), "{shown}");
    for (line, text) in [
        (10, "Plan"),
        (12, "a"),
        (12, "b "),
        (12, "c"),
        (13, "d"),
        (15, "e"),
        (17, "f\n"),
        (18, "g\n"),
    ] {
        let run = format!(r#"<span data-line="{line}">{text}</span>"#);
        assert!(shown.contains(&run), "no {run} in {shown}");
    }
}

#[test]
fn what_markdown_would_drop_is_shown() {
    for source in [
        "| Step | Command |\n|---|---|\n| 1 | `ls | xargs rm` |",
        "> | a |\n> |---|\n> | ls | xargs rm",
        "```sh xargs rm\nls\n```",
        "[a](https://a.example 'xargs rm')",
        "[a](b 'xargs rm')",
    ] {
        assert!(html(source).contains("xargs rm"), "{}", html(source));
    }
    let short_rows = html("| a | b |\n|---|---|\n| 1 |\n| 2 | 3 |");
    assert_eq!(short_rows.matches("<td>").count(), 4);
}

#[test]
fn only_an_image_that_is_served_is_loaded() {
    let shown = html("![<b>](a.png) ![b](b.png) ![c](https://c.example/c.png) `![a](a.png)`");
    assert_eq!(shown.matches("<img").count(), 1);
    assert!(shown.contains(r#"<img src="/1" alt=""><span>&lt;b&gt;</span></a> ![b](b.png)"#));
}

#[test]
fn bold_needs_no_spaces_in_chinese() {
    for (source, shown) in [
        ("**注意：**不要删除", "<strong>注意：</strong>不要删除"),
        ("删除**“旧表”**吗", "删除<strong>“旧表”</strong>吗"),
        ("**注意：**do not", "<strong>注意：</strong>do not"),
        ("先删**`a`**再删", "先删<strong><code>a</code></strong>再删"),
        (
            "甲：**乙**，**丙**。",
            "甲：<strong>乙</strong>，<strong>丙</strong>。",
        ),
        ("`注意：**不要`", "<code>注意：**不要</code>"),
    ] {
        assert_eq!(html(source), format!("<p>{shown}</p>\n"));
    }
}

#[test]
fn a_character_reference_is_filtered_as_the_character_is() {
    for (reference, character) in [
        ("&#x202e;", "\u{202e}"),
        ("&#8294;", "\u{2066}"),
        ("&#27;", "\u{1b}"),
    ] {
        for place in [
            "a%b",
            "# %",
            "|%|\n|-|",
            "[a](https://a.example/%)",
            "![%](b%)",
        ] {
            let [written, literal] = [reference, character].map(|c| place.replace('%', c));
            assert_eq!(html(&written), html(&literal));
            assert!(!phrase(&written).into_string().contains(character));
        }
    }
}

#[test]
fn a_phrase_has_no_blocks_or_links() {
    let shown = phrase("## **Use** [`a`](https://a.example)?").into_string();
    assert_eq!(
        shown,
        "<strong>Use</strong> <code>a</code> (https://a.example)?"
    );
}

#[test]
fn a_links_address_is_shown_once() {
    let named = html("[https://good.example](https://bad.example)");
    assert!(named.contains("https://good.example</a> (https://bad.example)"));
    for bare in [
        "<https://a.example>",
        "[https://a.example](https://a.example)",
    ] {
        assert!(
            html(bare).ends_with(">https://a.example</a></p>\n"),
            "{bare}"
        );
    }
}

const PIECES: &[&str] = &[
    "<script>",
    "<img src=x>",
    "<!--",
    "[",
    "![",
    "]",
    "](",
    ")",
    "<",
    ">",
    "\"",
    "'",
    "`",
    "```",
    "```diff\n",
    "\n+",
    "|",
    "*",
    "_",
    "\\",
    "\n",
    "\n\n",
    " ",
    "|a|\n|:-:|\n",
    "# ",
    "- ",
    "javascript:",
    "https://a",
    "&#106;",
    "好",
    "]: ",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn only_harmless_tags_come_out(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..16)) {
        let harmless = "p br hr em strong code pre h2 h3 ul ol li blockquote table thead \
                        tbody tr th td";
        let shown = html(&pieces.concat());
        for tag in shown.split('<').skip(1).map(|rest| rest.split('>').next().unwrap()) {
            let is_link = tag.starts_with("a href=\"https://") && tag.matches('"').count() == 8;
            let name = tag.trim_matches(['/', ' ']);
            let is_known = name == "a" || harmless.split(' ').any(|known| known == name);
            prop_assert!(is_link || is_known, "{shown}");
        }
    }

    /// Text outside a numbered run could be agreed to without having been on screen.
    #[test]
    fn all_text_is_in_a_numbered_run(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..16)) {
        let source = pieces.concat();
        let shown = render(&source, Some(Place { question: 0, first: 0 }), &|_| None).into_string();
        let mut is_in_run = false;
        for (tag, text) in shown.split('<').filter_map(|rest| rest.split_once('>')) {
            if let Some(line) = tag.strip_prefix("span data-line=\"") {
                let line: usize = line.split('"').next().unwrap().parse().unwrap();
                prop_assert!(line < source.lines().count(), "{shown}");
                is_in_run = true;
            }
            is_in_run &= tag != "/span";
            prop_assert!(is_in_run || text.trim().is_empty(), "{shown}");
        }
    }
}
