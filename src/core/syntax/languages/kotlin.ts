// Reads Kotlin's declarations, whose grammar names few fields.
import { childOfType, namedBy, type Reading, type SyntaxNode } from '../language';

const bodyOf = (node: SyntaxNode): SyntaxNode | undefined => childOfType(node, 'class_body', 'enum_class_body');

/** The `String` of `fun String.shout()`. */
function receiverOf(name: SyntaxNode | null | undefined): string | undefined {
  const type = name?.previousNamedSibling;
  return type?.type === 'user_type' || type?.type === 'nullable_type' ? type.text.replace(/[<?].*/s, '') : undefined;
}

export function readKotlin(node: SyntaxNode): Reading | undefined {
  const name = node.childForFieldName('name');
  switch (node.type) {
    case 'class_declaration':
    case 'object_declaration':
      return namedBy(name, { body: bodyOf(node) });
    // Its members are called by the name of the class around it.
    case 'companion_object':
      return { kind: 'group', nodes: bodyOf(node)?.namedChildren ?? [] };
    case 'function_declaration':
      return namedBy(name, { name: name?.text.replaceAll('`', ''), owner: receiverOf(name) });
    case 'property_declaration': {
      const variable = childOfType(node, 'variable_declaration');
      return namedBy(childOfType(variable, 'identifier'), { owner: receiverOf(variable) });
    }
    case 'secondary_constructor':
      return namedBy(childOfType(node, 'constructor'));
    case 'enum_entry':
    case 'type_alias':
      return namedBy(childOfType(node, 'identifier'));
    default:
      return undefined;
  }
}
