//! Small values of an Avro type, in Avro's own JSON, from which witnesses are built.

use std::cell::{Cell, RefCell};

use serde_json::{Map, Value, json};

use crate::compat::witness::evidence::SAMPLE_SIZE;
use crate::compat::witness::walk::Walked;
use crate::format::avro::{Field, Kind, Logical, Schema};
use crate::format::{Style, TypeId};
use crate::wire::temporal::{Temporal, Unit};

/// An instant late in 2023, in seconds.
const INSTANT: i64 = 1_700_000_000;

/// One step from a type to what it holds.
#[derive(Clone, Copy)]
pub enum Within {
    Item,
    Value,
    Branch(TypeId),
}

/// Every method gives `None` where the value would be endless or huge.
pub struct Sampler<'a> {
    schema: &'a Schema,
    allowance: Cell<usize>,
    /// The records being built, which a value must not enter again if it is to end.
    open: RefCell<Vec<TypeId>>,
}

impl Walked for Schema {
    type Id = TypeId;
    type Within = Within;
    type Sampler<'a> = Sampler<'a>;

    const STYLE: Style = Style::Spec;

    fn sampler(&self) -> Sampler<'_> {
        Sampler { schema: self, allowance: Cell::new(SAMPLE_SIZE), open: RefCell::default() }
    }

    fn wrap(sampler: &Sampler, steps: &[Within], value: Value) -> Option<Value> {
        Some(sampler.wrap(steps, value))
    }

    fn holding(sampler: &Sampler, record: TypeId, member: (&str, Value)) -> Option<Value> {
        let Kind::Record(fields) = &sampler.schema[record].kind else { return None };
        sampler.record(fields, Some(member))
    }

    fn payload_type(&self, id: TypeId) -> Option<TypeId> {
        let is_request = self.messages().iter().any(|message| message.request == id);
        (self.declared_root() == Some(id) || (self[id].is_named() && !is_request)).then_some(id)
    }
}

impl Sampler<'_> {
    /// The least that a value of the type can be.
    pub fn blank(&self, id: TypeId) -> Option<Value> {
        self.allowance.set(self.allowance.get().checked_sub(1)?);
        let node = &self.schema[id];
        Some(match (&node.kind, node.logical) {
            (Kind::Null, _) => Value::Null,
            (Kind::Boolean, _) => json!(false),
            (Kind::Int | Kind::Long | Kind::Float | Kind::Double, _) => json!(0),
            (Kind::String, Some(Logical::Uuid)) => json!("00000000-0000-0000-0000-000000000000"),
            (Kind::Bytes, Some(Logical::BigDecimal)) => json!("\u{2}\0\0"),
            (Kind::Bytes, Some(_)) | (Kind::Fixed(_), _) => self.ending_in(id, '\0')?,
            (Kind::Bytes | Kind::String, _) => json!(""),
            (Kind::Enum(it), _) => json!(it.symbols.first()?.name.as_str()),
            (Kind::Array(_), _) => json!([]),
            (Kind::Map(_), _) => json!({}),
            (Kind::Union(_), _) if self.schema.is_nullable(id) => Value::Null,
            (Kind::Union(union), _) => {
                let of = |&branch| Some(self.wrap(&[Within::Branch(branch)], self.blank(branch)?));
                union.branches.iter().find_map(of)?
            }
            (Kind::Record(_), _) if self.open.borrow().contains(&id) => return None,
            (Kind::Record(fields), _) => {
                self.open.borrow_mut().push(id);
                let record = self.record(fields, None);
                self.open.borrow_mut().pop();
                record?
            }
        })
    }

    /// A value that is unlikely to be a default, and looks at home in its logical type.
    pub fn striking(&self, id: TypeId) -> Option<Value> {
        use Temporal::{LocalTimestamp, Timestamp};
        self.allowance.set(self.allowance.get().checked_sub(1)?);
        let node = &self.schema[id];
        Some(match (&node.kind, node.logical) {
            (Kind::Boolean, _) => json!(true),
            (Kind::Long, Some(Logical::Temporal(Timestamp(unit) | LocalTimestamp(unit)))) => {
                json!(
                    INSTANT
                        * match unit {
                            Unit::Millis => 1_000,
                            Unit::Micros => 1_000_000,
                            Unit::Nanos => 1_000_000_000,
                        }
                )
            }
            (Kind::Int | Kind::Long, Some(_)) => json!(20_000),
            (Kind::Int | Kind::Long, None) => json!(7),
            (Kind::Float | Kind::Double, _) => json!(1.5),
            (Kind::String, None) => json!("text"),
            (Kind::Bytes, Some(Logical::BigDecimal)) => self.blank(id)?,
            (Kind::Bytes | Kind::Fixed(_), _) => self.ending_in(id, '\u{5}')?,
            (Kind::Enum(it), _) => json!(it.symbols.last()?.name.as_str()),
            (&Kind::Array(item), _) => self.wrap(&[Within::Item], self.striking(item)?),
            (&Kind::Map(value), _) => self.wrap(&[Within::Value], self.striking(value)?),
            (Kind::Union(union), _) => {
                let is_null = |&&branch: &&TypeId| matches!(self.schema[branch].kind, Kind::Null);
                let &branch = union.branches.iter().min_by_key(is_null)?;
                self.wrap(&[Within::Branch(branch)], self.striking(branch)?)
            }
            _ => self.blank(id)?,
        })
    }

    fn ending_in(&self, id: TypeId, last: char) -> Option<Value> {
        let size = if let Kind::Fixed(size) = self.schema[id].kind { size } else { 1 };
        let size = usize::try_from(size).ok().filter(|&size| size <= SAMPLE_SIZE)?;
        let bytes = (1..=size).map(|position| if position == size { last } else { '\0' });
        Some(bytes.collect::<String>().into())
    }

    /// A record that is blank but for `member`.
    pub fn record(&self, fields: &[Field], mut member: Option<(&str, Value)>) -> Option<Value> {
        let members = fields.iter().map(|field| {
            let given = member.take_if(|(name, _)| *name == field.name.as_str());
            let value = given.map(|(_, value)| value).or_else(|| self.blank(field.ty))?;
            Some((field.name.to_string(), value))
        });
        members.collect::<Option<Map<_, _>>>().map(Value::Object)
    }

    /// `value` inside types, outermost first, that hold nothing else.
    pub fn wrap(&self, steps: &[Within], value: Value) -> Value {
        steps.iter().rev().fold(value, |inner, step| match *step {
            Within::Item => json!([inner]),
            // No field can have this name.
            Within::Value => json!({ "a key": inner }),
            Within::Branch(branch) if matches!(self.schema[branch].kind, Kind::Null) => inner,
            Within::Branch(branch) => json!({ self.schema.type_name(branch): inner }),
        })
    }
}
