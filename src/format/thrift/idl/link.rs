//! Turns parsed files into a schema: looks names up, numbers fields, and follows typedefs.

use std::collections::{HashMap, HashSet};

use super::constant::Constants;
use super::files::{self, File, Scopes};
use super::syntax::{self, Definition, Literal, TypeName, Word};
use crate::format::thrift::schema::{
    Enum, EnumValue, Field, Function, Namespace, Node, Requiredness, Schema, Service, Struct,
    StructKind, Type,
};
use crate::format::{Diagnostic, Imports, Location, Source, TypeId};
use crate::wire::Name;

type Linked<T> = Result<T, Diagnostic>;

impl Schema {
    pub fn compile(source: &Source, imports: &dyn Imports) -> Linked<Self> {
        let files = files::load(source, imports)?;
        let mut linker = Linker {
            files: &files,
            file: 0,
            types: Scopes::new(&files),
            services: Scopes::new(&files),
            base_types: HashMap::new(),
            defaults: Vec::new(),
            schema: Self::default(),
        };
        linker.declare()?;
        linker.define()?;
        follow_typedefs(&mut linker.schema)?;
        refuse_inheritance_cycles(&linker.schema)?;
        linker.evaluate_defaults()?;
        Ok(linker.schema)
    }
}

struct Linker<'a> {
    files: &'a [File],
    /// The file whose definitions are being linked.
    file: usize,
    types: Scopes<'a, TypeId>,
    services: Scopes<'a, TypeId>,
    base_types: HashMap<&'a str, TypeId>,
    defaults: Vec<PendingDefault<'a>>,
    schema: Schema,
}

/// A default can be evaluated only once every type is complete.
struct PendingDefault<'a> {
    file: usize,
    owner: TypeId,
    id: i16,
    name: &'a Word,
    literal: &'a Literal,
}

impl<'a> Linker<'a> {
    /// Gives each definition its id, so that any may refer to any other.
    fn declare(&mut self) -> Linked<()> {
        for (index, file) in self.files.iter().enumerate() {
            for (name, definition) in &file.document.definitions {
                let id = self.reserve(format!("{}{}", file.prefix, name.text), file.location(name));
                match definition {
                    Definition::Service { .. } => self.services.declare(index, name, id)?,
                    _ => self.types.declare(index, name, id)?,
                }
                self.schema.declared.push(id);
            }
            for path in &file.missing {
                self.schema.warnings.push(file.warning(path, not_found(path)));
            }
        }
        let first = &self.files[0];
        self.schema.own = first.document.definitions.len();
        for (scope, word) in &first.document.namespaces {
            let (scope, name, location) = (scope.clone(), word.text.clone(), first.location(word));
            self.schema.namespaces.push(Namespace { scope, name, location });
        }
        Ok(())
    }

    fn define(&mut self) -> Linked<()> {
        let definitions = self.files.iter().enumerate().flat_map(|(index, file)| {
            file.document.definitions.iter().map(move |(_, definition)| (index, definition))
        });
        for (id, (file, definition)) in self.schema.declared.clone().into_iter().zip(definitions) {
            self.file = file;
            self.schema.nodes[id.0].kind = match definition {
                Definition::Typedef(target) => Type::Typedef(self.type_id(target)?),
                Definition::Enum(values) => Type::Enum(self.enumeration(values)?),
                Definition::Struct(kind, fields) => {
                    Type::Struct(Struct::new(*kind, self.fields(id, *kind, fields)?))
                }
                Definition::Service { extends, functions } => {
                    Type::Service(self.service(id, extends.as_ref(), functions)?)
                }
            };
        }
        Ok(())
    }

    fn enumeration(&self, declared: &[(Word, Option<i64>)]) -> Linked<Enum> {
        self.refuse_repeats(declared.iter().map(|(name, _)| name))?;
        let mut values = Vec::new();
        let mut next = 0;
        for (name, number) in declared {
            let number = i32::try_from(number.unwrap_or(next)).map_err(|_| {
                self.file().error(name, format_args!("{} needs more than 32 bits", name.text))
            })?;
            next = i64::from(number) + 1;
            let location = self.file().location(name);
            values.push(EnumValue { name: Name::new(&name.text), number, location });
        }
        values.sort_by_key(|value| value.number);
        Ok(Enum { values })
    }

    fn fields(
        &mut self,
        owner: TypeId,
        kind: StructKind,
        declared: &'a [syntax::Field],
    ) -> Linked<Vec<Field>> {
        self.refuse_repeats(declared.iter().map(|field| &field.name))?;
        let mut fields = Vec::new();
        let mut taken = HashMap::new();
        let mut last_implicit = 0;
        for field @ syntax::Field { name, .. } in declared {
            let id = self.field_id(field, &mut last_implicit)?;
            if let Some(other) = taken.insert(id, &name.text) {
                let message = format_args!("{} has the id {id}, as {other} does", name.text);
                return Err(self.file().error(name, message));
            }
            if let Some(literal) = &field.default {
                self.defaults.push(PendingDefault { file: self.file, owner, id, name, literal });
            }
            fields.push(Field {
                id,
                implicit_id: id < 0,
                name: Name::new(&name.text),
                type_id: self.type_id(&field.type_name)?,
                requiredness: match kind {
                    StructKind::Union => Requiredness::Optional,
                    _ => field.requiredness,
                },
                default: None,
                location: self.file().location(name),
            });
        }
        Ok(fields)
    }

    fn field_id(&mut self, field: &syntax::Field, last_implicit: &mut i64) -> Linked<i16> {
        let id = field.id.filter(|&id| id > 0).unwrap_or_else(|| {
            *last_implicit -= 1;
            *last_implicit
        });
        let name = &field.name.text;
        if let Some(written) = field.id.filter(|&written| written != id) {
            let message = format_args!(
                "{name} is read with the id {id}, which Apache's compiler puts in place of {written}"
            );
            self.schema.warnings.push(self.file().warning(&field.name, message));
        }
        i16::try_from(id).map_err(|_| {
            self.file().error(&field.name, format_args!("the id of {name} needs more than 16 bits"))
        })
    }

    fn service(
        &mut self,
        id: TypeId,
        extends: Option<&Word>,
        functions: &'a [syntax::Function],
    ) -> Linked<Service> {
        self.refuse_repeats(functions.iter().map(|function| &function.name))?;
        let extends = extends.map(|name| {
            self.services.find(self.file, &name.text).ok_or_else(|| self.unknown("service", name))
        });
        let functions = functions.iter().map(|function| self.function(id, function));
        Ok(Service { extends: extends.transpose()?, functions: functions.collect::<Linked<_>>()? })
    }

    fn function(&mut self, service: TypeId, function: &'a syntax::Function) -> Linked<Function> {
        let (name, location) = (function.name.text.clone(), self.file().location(&function.name));
        let [arguments, result] = ["args", "result"].map(|part| {
            let service = self.schema.type_name(service);
            self.reserve(format!("{service}.{name}_{part}"), location.clone())
        });
        let parameters = self.fields(arguments, StructKind::Struct, &function.arguments)?;
        // As in a union, a reply holds one outcome at most.
        let mut outcomes = self.fields(result, StructKind::Union, &function.throws)?;
        if let Some(returns) = &function.returns {
            outcomes.push(Field {
                id: 0,
                implicit_id: false,
                name: Name::new("success"),
                type_id: self.type_id(returns)?,
                requiredness: Requiredness::Optional,
                default: None,
                location: location.clone(),
            });
        }
        for (id, fields) in [(arguments, parameters), (result, outcomes)] {
            self.schema.nodes[id.0].kind = Type::Struct(Struct::new(StructKind::Struct, fields));
        }
        Ok(Function { name, oneway: function.oneway, arguments, result, location })
    }

    fn type_id(&mut self, written: &'a TypeName) -> Linked<TypeId> {
        let (kind, name) = match written {
            TypeName::Named(name) => return self.named(name),
            TypeName::List(item) => {
                let item = self.type_id(item)?;
                (Type::List(item), format!("list<{}>", self.schema.type_name(item)))
            }
            TypeName::Set(item) => {
                let item = self.type_id(item)?;
                (Type::Set(item), format!("set<{}>", self.schema.type_name(item)))
            }
            TypeName::Map(key, value) => {
                let (key, value) = (self.type_id(key)?, self.type_id(value)?);
                let names = [key, value].map(|id| self.schema.type_name(id));
                (Type::Map(key, value), format!("map<{}>", names.join(", ")))
            }
        };
        Ok(self.add(name, Location::default(), kind))
    }

    /// Declared names come first: files from before `uuid` was a base type often declare it.
    fn named(&mut self, word: &'a Word) -> Linked<TypeId> {
        let declared = self.types.find(self.file, &word.text);
        if let Some(id) = declared.or(self.base_types.get(word.text.as_str()).copied()) {
            return Ok(id);
        }
        let (name, kind) = match word.text.as_str() {
            "bool" => ("bool", Type::Bool),
            "i8" | "byte" => ("i8", Type::I8),
            "i16" => ("i16", Type::I16),
            "i32" => ("i32", Type::I32),
            "i64" => ("i64", Type::I64),
            "double" => ("double", Type::Double),
            "string" | "slist" => ("string", Type::String),
            "binary" => ("binary", Type::Binary),
            "uuid" => ("uuid", Type::Uuid),
            _ => return Err(self.unknown("type", word)),
        };
        let id = self.add(name.to_owned(), Location::default(), kind);
        self.base_types.insert(&word.text, id);
        Ok(id)
    }

    fn evaluate_defaults(&mut self) -> Linked<()> {
        let mut constants = Constants::new(self.files, &self.types)?;
        for &PendingDefault { file, owner, id, name, literal } in &self.defaults {
            let Some(body) = self.schema.as_struct(owner) else { continue };
            let Some(index) = body.position(id) else { continue };
            let value = constants.evaluate(&self.schema, file, literal, body.fields[index].type_id);
            match (value, &mut self.schema.nodes[owner.0].kind) {
                (Ok(value), Type::Struct(body)) => body.fields[index].default = Some(value),
                (Err(why), _) => {
                    let message = format_args!("the default of {} is ignored: {why}", name.text);
                    self.schema.warnings.push(self.files[file].warning(name, message));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn file(&self) -> &'a File {
        &self.files[self.file]
    }

    fn add(&mut self, name: String, location: Location, kind: Type) -> TypeId {
        self.schema.nodes.push(Node { name, location, kind });
        TypeId(self.schema.nodes.len() - 1)
    }

    /// A node whose kind is filled in later.
    fn reserve(&mut self, name: String, location: Location) -> TypeId {
        self.add(name, location, Type::Bool)
    }

    fn refuse_repeats<'w>(&self, mut names: impl Iterator<Item = &'w Word>) -> Linked<()> {
        let mut seen = HashSet::new();
        names.find(|name| !seen.insert(&name.text)).map_or(Ok(()), |name| {
            Err(self.file().error(name, format_args!("{} is declared twice", name.text)))
        })
    }

    fn unknown(&self, what: &str, name: &Word) -> Diagnostic {
        let file = self.file();
        match file.missing_include(&name.text) {
            Some(path) => file.error(path, not_found(path)),
            None => file.error(
                name,
                format_args!(
                    "there is no {what} named {}; declare it, or include its file and write file.Name",
                    name.text
                ),
            ),
        }
    }
}

fn not_found(path: &Word) -> String {
    format!("cannot find {:?}; name its folder with -I", path.text)
}

/// Points every reference to a typedef at the type that it stands for in the end.
fn follow_typedefs(schema: &mut Schema) -> Linked<()> {
    let mut targets: Vec<_> = (0..schema.nodes.len()).map(TypeId).collect();
    for &start in &schema.declared {
        let mut chain = HashSet::new();
        let mut id = start;
        while let Type::Typedef(next) = *schema.get(id) {
            if !chain.insert(id) {
                let message = format_args!("the typedef {} refers to itself", schema.type_name(id));
                return Err(Diagnostic::new(schema.location(id).clone(), message));
            }
            id = targets[next.0];
        }
        for link in chain {
            targets[link.0] = id;
        }
    }
    let follow = |id: &mut TypeId| *id = targets[id.0];
    for node in &mut schema.nodes {
        match &mut node.kind {
            Type::List(id) | Type::Set(id) | Type::Typedef(id) => follow(id),
            Type::Map(key, value) => [key, value].into_iter().for_each(follow),
            Type::Struct(body) => body.fields.iter_mut().for_each(|it| follow(&mut it.type_id)),
            _ => {}
        }
    }
    Ok(())
}

fn refuse_inheritance_cycles(schema: &Schema) -> Linked<()> {
    let mut first_reached_from = HashMap::new();
    for &start in &schema.declared {
        for id in std::iter::successors(Some(start), |&id| schema.as_service(id)?.extends) {
            match first_reached_from.insert(id, start) {
                Some(earlier) if earlier == start => {
                    let message = format_args!("{} extends itself", schema.type_name(id));
                    return Err(Diagnostic::new(schema.location(id).clone(), message));
                }
                Some(_) => break,
                None => {}
            }
        }
    }
    Ok(())
}
