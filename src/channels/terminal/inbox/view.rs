//! Drawing the live inbox.

use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::state::{Inbox, Item, News};
use crate::ask::Fate;
use crate::ask::board::Posting;
use crate::channels::terminal::Surround;
use crate::channels::terminal::layout::{self, FOCUS, Lines, Size, View};
use crate::channels::{ending, ending_on_board};
use crate::question::Outcome;
use crate::question::presentation::excerpt;
use crate::text::{one_line, shorten, width};
use crate::wording::common::{self, duration};
use crate::wording::{Language, Part, late, terminal as words};

impl Inbox {
    /// While keys are being dropped, none is offered.
    pub fn view(&mut self, size: Size, is_guarded: bool) -> View {
        match self.is_open {
            true => self.sheet_view(size, is_guarded),
            false => self.list_view(size, is_guarded),
        }
    }

    fn sheet_view(&mut self, size: Size, is_guarded: bool) -> View {
        let is_awaited = self.items[self.selected].is_awaited();
        let others =
            self.items.iter().filter(|item| item.is_awaited()).count() - usize::from(is_awaited);
        let item = &mut self.items[self.selected];
        let language = item.listing.posting.request.language();
        let waiting = format!(" · {}", words::more(others).to(language));
        let waiting = if others > 0 { waiting } else { String::new() };
        let mut title = item.title(size.columns.saturating_sub(width(&waiting)), language);
        title.push_span(waiting.yellow());

        let warning = match (&item.over, &self.news) {
            (Some(state), _) => Some(words::too_late(ending_on_board(state)).to(language)),
            (None, Some(News::Failed(why))) => Some(one_line(&why.to(language))),
            _ => None,
        };
        let warning = warning.map(|text| layout::wrap(text.red().bold(), size.columns));
        let surround = Surround {
            header: [title]
                .into_iter()
                .chain(item.answered(size.columns))
                .collect(),
            page: item.listing.page.clone().filter(|_| item.over.is_none()),
            footer: warning.or_else(|| is_guarded.then(|| vec![Line::default()])),
            leave: words::list(),
            fills_screen: true,
        };
        item.sheet.view(size, surround)
    }

    fn list_view(&mut self, size: Size, is_guarded: bool) -> View {
        let count = self.items.iter().filter(|item| item.is_awaited()).count();
        let mut count = format!(" · {}", words::open_count(count).shown());
        let is_missed =
            |item: &&Item| item.over.is_none() && item.corrects.is_none() && !item.is_awaited();
        if let missed @ 1.. = self.items.iter().filter(is_missed).count() {
            count += &format!(" · {}", late::missed_count(missed).shown());
        }
        let title = Line::from(vec![words::title().shown().bold(), count.dim()]);
        let hints = [
            ("↑↓", words::move_key()),
            ("Enter", words::open_key()),
            ("c", late::correct_key()),
            ("q", words::quit_key()),
        ];
        let hints = match (is_guarded, self.items.is_empty()) {
            (true, _) => &[][..],
            (false, true) => &hints[2..],
            (false, false) => &hints[..],
        };
        let news = self.news.iter().flat_map(|news| news.lines(size.columns));
        let footer =
            Vec::from_iter(news.chain(layout::hint_lines(hints, size, Language::of_person())));
        let mut lines = [vec![title], size.spacing()].concat();
        for notice in &self.notices {
            lines.extend(layout::wrap(notice.shown().yellow(), size.columns));
            lines.extend(size.spacing());
        }
        lines.truncate(size.rows.div_ceil(2));
        let height = size.rows.saturating_sub(lines.len() + footer.len()).max(1);

        let rows = self.items.iter().enumerate();
        let rows = Vec::from_iter(rows.map(|(at, item)| item.row(at == self.selected, size)));
        let start: usize = rows.iter().take(self.selected).map(Vec::len).sum();
        let body = match rows.get(self.selected) {
            Some(row) => (self.scroll).follow(rows.concat(), height, start..start + row.len()),
            None => {
                let empty = words::empty();
                layout::wrap(empty.shown().dim(), size.columns)
            }
        };
        let rows = lines.len() + height;
        lines.extend(body);
        lines.resize(rows, Line::default());
        lines.extend(footer);
        lines.into()
    }
}

impl Item {
    /// Who asks and until when. The names give way before the clock does.
    fn title(&self, columns: usize, language: Language) -> Line<'static> {
        let posting = &self.listing.posting;
        let age = format!(" · {}", words::ago(duration(posting.age())).to(language));
        let left = format!(
            " · {}",
            words::time_left(duration(posting.time_left())).to(language)
        );
        let clock = match &self.over {
            Some(state) => format!(" · {}", ending_on_board(state).to(language)).red(),
            None if self.corrects.is_some() => {
                format!(" · {}", late::correcting().to(language)).cyan()
            }
            None if posting.is_missed() => format!(" · {}", late::missed().to(language)).yellow(),
            None if posting.time_left().as_secs() < 60 => left.red(),
            None => left.dim(),
        };
        let age = if columns < 40 { String::new() } else { age };
        let room = columns.saturating_sub(width(&age) + clock.width());
        let label = posting.label();
        let names = [
            Some(label.place),
            label.thread,
            label.branch,
            Some(label.agent),
        ];
        let gaps = 3 * (names.iter().flatten().count() - 1);
        let wanted = names
            .each_ref()
            .map(|name| name.as_deref().map_or(0, width));
        let shares = layout::share(room.saturating_sub(gaps), wanted);
        let mut line = Line::default();
        for (name, columns) in names.iter().zip(shares) {
            let Some(name) = name else { continue };
            let name = shorten(name, columns);
            if line.spans.is_empty() {
                line.push_span(name.bold());
            } else {
                line.push_span(format!(" · {name}"));
            }
        }
        line.extend([age.dim(), clock]);
        line
    }

    /// The answer that a correction replaces.
    fn answered(&self, columns: usize) -> Option<Line<'static>> {
        let said = late::answered_before(self.corrects.as_ref()?.as_ref()?).shown();
        Some(shorten(&one_line(&said), columns).dim().into())
    }

    fn page_address(&self, columns: usize) -> Lines {
        let address = self.listing.page.as_ref().filter(|_| self.over.is_none());
        address.map_or(vec![], |page| layout::wrap(one_line(page).dim(), columns))
    }

    fn row(&self, is_selected: bool, size: Size) -> Lines {
        let request = &self.listing.posting.request;
        let (language, columns) = (Language::of_person(), size.columns.saturating_sub(2));
        let mut tags = String::new();
        if let count @ 2.. = request.questions().len() {
            tags += &words::question_count(count).to(language);
        }
        if self.sheet.is_started() {
            tags += &words::draft().to(language);
        }
        let room = columns.saturating_sub(width(&tags));
        let style = if is_selected { FOCUS } else { Style::new() };
        let question = Span::styled(excerpt(request.first().gist(), room), style);
        let mut lines = vec![
            Line::from(vec![question, tags.yellow()]),
            self.title(columns, language),
        ];
        lines.extend(self.answered(columns));
        if is_selected {
            lines.extend(self.page_address(columns));
        }
        lines.extend(size.spacing());
        let pointer = if is_selected { "› " } else { "  " };
        layout::prefixed(Span::styled(pointer, FOCUS), lines)
    }
}

impl News {
    fn lines(&self, columns: usize) -> Lines {
        let (text, style) = match self {
            Self::Sent(listing, outcome) => (sent(&listing.posting, outcome), Style::new().green()),
            Self::Late(listing, outcome, number, _) => {
                let label = listing.posting.label();
                let heading = match number {
                    0 => late::late_answer_for(&label.agent, label.place),
                    _ => late::correction_for(&label.agent, label.place),
                };
                let said = common::paragraph([heading.shown(), said(&listing.posting, outcome)]);
                (said.shown(), Style::new())
            }
            Self::Ended(listing, state) => {
                let request = &listing.posting.request;
                let ending = ending_on_board(state).shown();
                let room = columns.saturating_sub(width(&ending) + 3);
                let question = excerpt(request.first().gist(), room);
                (format!("{question} – {ending}"), Style::new().yellow())
            }
            Self::Failed(why) => (why.shown(), Style::new().red()),
        };
        let mut lines = vec![Span::styled(shorten(&one_line(&text), columns), style).into()];
        if let Self::Late(.., delivery) = self {
            let text = delivery.text().shown();
            let is_done = *delivery == Fate::Delivered.into();
            lines.extend(layout::wrap(
                if is_done { text.green() } else { text.yellow() },
                columns,
            ));
        }
        lines
    }
}

fn said(posting: &Posting, outcome: &Outcome) -> String {
    let answers = outcome.filled_in().answers;
    let each = posting.request.questions().iter().zip(&answers);
    let said: Vec<_> = each
        .filter_map(|(question, answer)| answer.in_words(question))
        .collect();
    if said.is_empty() {
        return ending(outcome).shown();
    }
    said.join("; ")
}

fn sent(posting: &Posting, outcome: &Outcome) -> String {
    let (label, said) = (posting.label(), said(posting, outcome));
    words::sent_to(&label.agent, label.place, said).shown()
}
