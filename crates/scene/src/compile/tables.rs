//! Tables as formulas name them, and the formulas over them.

use super::paths::path_of;
use std::ops::Range;
use std::sync::Arc;

use carom_base::formula::{Expr, FormulaError, Syntax, SyntaxKind};
use carom_model::{Aggregate, AggregateKind, Group, Quantity, Reads, Term};

use super::items::Resolver;
use crate::suggest::suggest;

impl Resolver<'_> {
    /// One whose members are read.
    pub fn group(&self, syntax: &Syntax) -> Result<Group, FormulaError> {
        let place = &syntax.place;
        let path = path_of(syntax).filter(|path| path.contains('.'));
        let (name, group) = match &syntax.kind {
            _ if path.is_some() => {
                let name = path.as_deref().unwrap_or_default();
                (name, self.group_named(name, place)?)
            }
            SyntaxKind::Name("bodies") => ("bodies", None),
            SyntaxKind::Name(name) | SyntaxKind::Text(name) => {
                (*name, self.group_named(name, place)?)
            }
            SyntaxKind::Call("table", arguments)
                if matches!(
                    arguments[..],
                    [Syntax {
                        kind: SyntaxKind::Text(_),
                        ..
                    }]
                ) =>
            {
                return self.group(&arguments[0]);
            }
            _ => {
                return Err(FormulaError::new(
                    place,
                    "a table is needed here",
                    "write its name, `bodies`, or `table('a name')`",
                ));
            }
        };
        self.check_group(group, name, place)?;
        Ok(group)
    }

    pub fn group_named(&self, name: &str, place: &Range<usize>) -> Result<Group, FormulaError> {
        let tables = self.seen().tables;
        if let Some((shot, table)) = name.split_once('.')
            && !tables.has(name)
            && self.scope.symbols.shots.contains_key(shot)
        {
            return Err(FormulaError::new(
                place,
                format!("the name of the shot `{shot}` must stand before the function"),
                format!("as in `{shot}.best({table}, …)`"),
            ));
        }
        match tables.get(name) {
            Some(&table) => Ok(Some(table)),
            None if name == "bodies" => Ok(None),
            None => {
                let hint = match tables
                    .names()
                    .find(|known| known.split(['-', ' ']).next() == Some(name))
                {
                    Some(known) => format!(
                        "a name that is not one word is written `table('{known}')`, or `count['{known}']`"
                    ),
                    None => suggest(name, tables.names().chain(["bodies"])),
                };
                Err(FormulaError::new(
                    place,
                    format!("no table is named `{name}`"),
                    hint,
                ))
            }
        }
    }

    pub fn check_group(
        &self,
        group: Group,
        name: &str,
        place: &Range<usize>,
    ) -> Result<(), FormulaError> {
        self.check_not_loading(name, place)?;
        if let Some(own) = self.obstacle_table()
            && group.is_none_or(|table| table.is_bodies() || table > own)
        {
            return Err(FormulaError::new(
                place,
                format!("`{name}` is not made yet when this obstacle is"),
                "an obstacle's keys can read the obstacles that are written above it",
            ));
        }
        self.scope
            .symbols
            .gathered
            .borrow_mut()
            .tracked
            .groups
            .insert(group);
        Ok(())
    }

    pub fn aggregate(&self, kind: AggregateKind, group: Group, inner: Term) -> Term {
        let reads = Reads::of(&inner);
        let is_total = !matches!(kind, AggregateKind::Best(_) | AggregateKind::Rank);
        let reads_rule = reads.rule || reads.random;
        let is_running = is_total && !reads.scene && !reads_rule && !reads.own_motion;
        let gathered = &mut *self.scope.symbols.gathered.borrow_mut();
        let aggregate = Arc::new(Aggregate {
            id: gathered.aggregates,
            kind,
            group,
            inner,
            is_running,
            reads_rule,
        });
        gathered.aggregates += 1;
        if is_running {
            gathered.tracked.running.push(aggregate.clone());
        }
        Expr::Name(Quantity::Aggregate(aggregate))
    }
}
