import { isAbsolute } from 'node:path';
import { numberText } from '../../../shared/exact-json';
import { isObject, type JsonObject } from '../../../shared/json';
import { embeddedSecrets, partsOfSecret } from './embedded-secrets';
import { Masker } from './masker';
import type { Review } from './review';
import { isCommonText, isSecretField, isSecretName, looksSecret } from './secret-names';
import { DISTINCT_LENGTH, Secret, SecretSet } from './secret-set';
import { TypedPasswords } from './typed-passwords';

/** A time after all typing has ended. */
const LATER = Number.MAX_SAFE_INTEGER;

/** Every secret that Widgetscope was given, so that none is shown in the log, copied or exported. */
export class Credentials {
  /** The log shows these, since what a widget sends is what the user came to see. */
  readonly passwords = new TypedPasswords();
  private readonly secrets = new Map<string, Secret>();
  private cached?: SecretSet;

  constructor(env: NodeJS.ProcessEnv = process.env) {
    this.addEnvironment(env);
  }

  /** Servers inherit the environment, and may print it. */
  addEnvironment(env: NodeJS.ProcessEnv): void {
    for (const [name, value = ''] of Object.entries(env))
      if (!isAbsolute(value)) this.addNamed(name, value, isSecretName(name));
  }

  /** `label` tells the user where it comes from. */
  add(secret: string | undefined, label = 'Credential'): void {
    if (!secret || secret.length < DISTINCT_LENGTH || this.secrets.has(secret)) return;
    this.remember(
      secret,
      new Secret(secret, { label, value: secret }, isCommonText(secret) ? 'alone' : 'anywhere'),
    );
    for (const part of partsOfSecret(secret)) this.add(part, label);
  }

  /** Adds the secrets in a tool's arguments, at any depth. */
  addArguments(args: JsonObject): void {
    for (const [name, value] of Object.entries(args)) this.addArgument(name, value);
  }

  mask(text: string): string {
    return new Masker([this.set]).mask(text);
  }

  maskExcerpt(text: string): string {
    return this.mask(text);
  }

  maskValue<Value>(value: Value): Value {
    return new Masker([this.set]).maskValue(value);
  }

  /** For data that leaves Widgetscope: also masks the passwords that had been typed by `time`. */
  dataMasker(review?: Review, time = LATER): Masker {
    return new Masker([this.set, this.passwords.at(time)], review);
  }

  /** For templates and lists that leave Widgetscope, which a typed password such as "password" would break. */
  codeMasker(review?: Review): Masker {
    return new Masker([this.set, this.passwords.distinct()], review);
  }

  private get set(): SecretSet {
    return (this.cached ??= new SecretSet([...this.secrets.values()]));
  }

  private addArgument(name: string, value: unknown): void {
    const text = typeof value === 'string' ? value : numberText(value);
    if (Array.isArray(value)) value.forEach((item) => this.addArgument(name, item));
    else if (isObject(value) && text === undefined) this.addArguments(value);
    if (!text) return;
    const isSecret = isSecretField(name, text);
    if (isSecret && text.length < DISTINCT_LENGTH)
      this.remember(`${name}\0${text}`, new Secret(text, { label: name, value: text }, 'alone', name));
    else this.addNamed(name, text, isSecret);
  }

  private addNamed(name: string, value: string, isSecret: boolean): void {
    const isWhole = isSecret || (looksSecret(value) && !/[\s"]/.test(value));
    for (const secret of isWhole ? [value] : embeddedSecrets(value)) this.add(secret, name);
  }

  private remember(key: string, secret: Secret): void {
    this.secrets.set(key, secret);
    this.cached = undefined;
  }
}
