// The server makes this module from dialogic/messages/it.po.
declare module "*/messages/it.js" {
  /** By its English, a message's Italian: one template, or the singular and the plural. */
  const translations: Record<string, string | [one: string, many: string] | undefined>;
  export default translations;
}
