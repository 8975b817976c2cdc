// The x86-64 instructions that are used, as "operands : encoding". What follows a slash in a name only tells forms apart.
//
// An operand is a place and a size. Places: r is ModRM.reg, m is ModRM.rm, a is that too but only an address, n only a
// register, v is VEX.vvvv, o is added to the opcode, s is the top of an immediate, k is a write mask, i is an immediate,
// c a condition and l a label. Sizes: b, w, d and q for words; V, H and Q for a whole, half or quarter vector; X, D and
// S for an xmm register or 16, 8 or 4 bytes; K for a mask register; x for an immediate of 8 bits if it fits, else 32.
//
// An encoding is prefixes, an opcode map, an opcode, and perhaps a /digit for ModRM.reg. `vex` is always VEX, `evex`
// always EVEX, and `avx` whichever the target has. W sets that bit, and We sets it only under EVEX.
export const FORMS = {
  mov: "rq mq : W 8B",
  "mov/load32": "rd md : 8B",
  "mov/store8": "ab rb : 88",
  "mov/store16": "aw rw : 66 89",
  "mov/store32": "ad rd : 89",
  "mov/store64": "aq rq : W 89",
  "mov/i": "nq id : W C7 /0",
  movabs: "oq iq : W B8",
  "movzx/8": "rd mb : 0F B6",
  "movzx/16": "rd mw : 0F B7",
  lea: "rq a_ : W 8D",
  add: "rq mq : W 03",
  "add/i": "mq ix : W 81 /0",
  sub: "rq mq : W 2B",
  "sub/i": "mq ix : W 81 /5",
  and: "rq mq : W 23",
  "and/i": "mq ix : W 81 /4",
  or: "rq mq : W 0B",
  "or/i": "mq ix : W 81 /1",
  xor: "rd nd : 33",
  cmp: "rq mq : W 3B",
  "cmp/left": "mq rq : W 39",
  "cmp/i": "mq ix : W 81 /7",
  test: "nq rq : W 85",
  imul: "rq mq : W 0F AF",
  "imul/i": "rq mq ix : W 69",
  div: "mq : W F7 /6",
  "div/32": "md : F7 /6",
  shl: "nq ib : W C1 /4",
  shr: "nq ib : W C1 /5",
  shlx: "rq mq vq : vex 66 W 0F38 F7",
  shrx: "rq mq vq : vex F2 W 0F38 F7",
  cmov: "c_ rq mq : W 0F 40",
  set: "c_ nb : 0F 90 /0",
  "lock xadd": "ad rd : F0 0F C1",
  push: "oq : 50",
  pop: "oq : 58",
  j: "c_ l_ : 0F 80",
  jmp: "l_ : E9",
  "jmp/indirect": "mq : FF /4",
  call: "l_ : E8",
  "call/indirect": "mq : FF /2",
  ret: ": C3",
  cpuid: ": 0F A2",
  xgetbv: ": 0F 01 D0",
  sfence: ": 0F AE F8",
  vzeroupper: ": vex 0F 77",
  prefetcht0: "ab : 0F 18 /1",
  prefetcht1: "ab : 0F 18 /2",
  vcvttsd2si: "rq aq : vex F2 W 0F 2C",

  vmovups: "rV mV : avx 0F 10",
  "vmovups/store": "aV rV : avx 0F 11",
  "vmovups/load128": "rX aX : avx 0F 10",
  "vmovups/store128": "aX rX : avx 0F 11",
  "vmovss/store": "aS rX : avx F3 0F 11",
  "vmovsd/store": "aD rX : avx F2 We 0F 11",
  vmovntps: "aX rX : avx 0F 2B",
  "vmovntps/whole": "aV rV : avx 0F 2B",
  vmovd: "rX md : avx 66 0F 6E",
  vbroadcastss: "rV mS : avx 66 0F38 18",
  vbroadcastsd: "rV mD : avx 66 We 0F38 19",
  vpbroadcastd: "rV nd : evex 66 0F38 7C",
  vinsertf128: "rV vV mX ib : vex 66 0F3A 18",
  vinsertf32x4: "rV vV mX ib : evex 66 0F3A 18",
  vextractf128: "mX rV ib : vex 66 0F3A 19",
  vextractf32x4: "mX rV ib : evex 66 0F3A 19",

  vaddps: "rV vV mV : avx 0F 58",
  vaddpd: "rV vV mV : avx 66 We 0F 58",
  "vaddpd/masked": "rV kK vV mV : evex 66 W 0F 58",
  vsubps: "rV vV mV : avx 0F 5C",
  vsubpd: "rV vV mV : avx 66 We 0F 5C",
  vmulps: "rV vV mV : avx 0F 59",
  vmulpd: "rV vV mV : avx 66 We 0F 59",
  vdivps: "rV vV mV : avx 0F 5E",
  vdivpd: "rV vV mV : avx 66 We 0F 5E",
  vminps: "rV vV mV : avx 0F 5D",
  vmaxps: "rV vV mV : avx 0F 5F",
  "vminps/masked": "rV kK vV mV : evex 0F 5D",
  "vmaxps/masked": "rV kK vV mV : evex 0F 5F",
  vminpd: "rV vV mV : avx 66 We 0F 5D",
  vmaxpd: "rV vV mV : avx 66 We 0F 5F",
  "vminpd/masked": "rV kK vV mV : evex 66 W 0F 5D",
  "vmaxpd/masked": "rV kK vV mV : evex 66 W 0F 5F",
  vsqrtps: "rV mV : avx 0F 51",
  vsqrtpd: "rV mV : avx 66 We 0F 51",
  vroundpd: "rV mV ib : vex 66 0F3A 09",
  vfmadd132ps: "rV vV mV : avx 66 0F38 98",
  vfmadd132pd: "rV vV mV : avx 66 W 0F38 98",
  vfmadd213ps: "rV vV mV : avx 66 0F38 A8",
  vfmadd213pd: "rV vV mV : avx 66 W 0F38 A8",
  vfmadd231ps: "rV vV mV : avx 66 0F38 B8",
  vfmadd231pd: "rV vV mV : avx 66 W 0F38 B8",

  vpaddd: "rV vV mV : avx 66 0F FE",
  vpaddq: "rV vV mV : avx 66 We 0F D4",
  vpsubd: "rV vV mV : avx 66 0F FA",
  vpsubq: "rV vV mV : avx 66 We 0F FB",
  vpmulld: "rV vV mV : avx 66 0F38 40",
  vpmullq: "rV vV mV : evex 66 W 0F38 40",
  vpmuludq: "rV vV mV : avx 66 We 0F F4",
  vpminsd: "rV vV mV : avx 66 0F38 39",
  vpminud: "rV vV mV : avx 66 0F38 3B",
  vpmaxsd: "rV vV mV : avx 66 0F38 3D",
  vpmaxud: "rV vV mV : avx 66 0F38 3F",
  vpand: "rV vV mV : vex 66 0F DB",
  vpandn: "rV vV mV : vex 66 0F DF",
  vpandd: "rV vV mV : evex 66 0F DB",
  vpor: "rV vV mV : vex 66 0F EB",
  vpord: "rV vV mV : evex 66 0F EB",
  vpxor: "rV vV mV : vex 66 0F EF",
  vpxord: "rV vV mV : evex 66 0F EF",
  vpternlogd: "rV vV mV ib : evex 66 0F3A 25",
  vpslld: "vV nV ib : avx 66 0F 72 /6",
  vpsllq: "vV nV ib : avx 66 We 0F 73 /6",
  vpsrld: "vV nV ib : avx 66 0F 72 /2",
  vpsrlq: "vV nV ib : avx 66 We 0F 73 /2",
  vpsrad: "vV nV ib : avx 66 0F 72 /4",
  vpsraq: "vV nV ib : evex 66 W 0F 72 /4",
  vprold: "vV mV ib : evex 66 0F 72 /1",
  "vpsrld/count": "rV vV mX : avx 66 0F D2",
  "vpsrlq/count": "rV vV mX : avx 66 We 0F D3",

  vcmpps: "rV vV mV ib : vex 0F C2",
  vcmppd: "rV vV mV ib : vex 66 0F C2",
  vpcmpeqd: "rV vV mV : vex 66 0F 76",
  vpcmpeqq: "rV vV mV : vex 66 0F38 29",
  vpcmpgtd: "rV vV mV : vex 66 0F 66",
  vpcmpgtq: "rV vV mV : vex 66 0F38 37",
  vblendvps: "rV vV mV sV : vex 66 0F3A 4A",
  vtestps: "rV mV : vex 66 0F38 0E",
  "vcmpps/k": "rK vV mV ib : evex 0F C2",
  "vcmppd/k": "rK vV mV ib : evex 66 W 0F C2",
  vpcmpd: "rK vV mV ib : evex 66 0F3A 1F",
  vpcmpq: "rK vV mV ib : evex 66 W 0F3A 1F",
  vpcmpud: "rK vV mV ib : evex 66 0F3A 1E",
  vpcmpuq: "rK vV mV ib : evex 66 W 0F3A 1E",
  vptestmd: "rK vV mV : evex 66 0F38 27",
  vblendmps: "rV kK vV mV : evex 66 0F38 65",
  vblendmpd: "rV kK vV mV : evex 66 W 0F38 65",
  vpmovm2d: "rV nK : evex F3 0F38 38",
  vpmovm2q: "rV nK : evex F3 W 0F38 38",
  kmovw: "rK mK : vex 0F 90",
  "kmovw/store": "aK rK : vex 0F 91",
  kandw: "rK vK nK : vex L 0F 41",
  korw: "rK vK nK : vex L 0F 45",
  kxorw: "rK vK nK : vex L 0F 47",
  knotw: "rK nK : vex 0F 44",
  kshiftrw: "rK nK ib : vex 66 W 0F3A 30",
  kunpckbw: "rK vK nK : vex 66 L 0F 4B",
  kortestb: "rK nK : vex 66 0F 98",
  kortestw: "rK nK : vex 0F 98",

  vpermilps: "rV mV ib : avx 66 0F3A 04",
  vunpcklps: "rV vV mV : avx 0F 14",
  vunpckhps: "rV vV mV : avx 0F 15",
  vshufps: "rV vV mV ib : avx 0F C6",
  vblendps: "rV vV mV ib : vex 66 0F3A 0C",
  vperm2f128: "rV vV mV ib : vex 66 0F3A 06",
  vshuff32x4: "rV vV mV ib : evex 66 0F3A 23",
  vpermpd: "rV mV ib : vex 66 W 0F3A 01",
  vpermps: "rV vV mV : avx 66 0F38 16",
  vpermi2ps: "rV vV mV : evex 66 0F38 77",
  vpermt2ps: "rV vV mV : evex 66 0F38 7F",
  vpshufb: "rV vV mV : vex 66 0F38 00",

  vpmovsxbd: "rV aQ : avx 66 0F38 21",
  vpmovzxbd: "rV aQ : avx 66 0F38 31",
  vpmovsxwd: "rV aH : avx 66 0F38 23",
  vpmovzxwd: "rV aH : avx 66 0F38 33",
  vpmovsxdq: "rV mH : avx 66 0F38 25",
  vpmovzxdq: "rV mH : avx 66 0F38 35",
  vpmovdb: "aQ rV : evex F3 0F38 31",
  vpmovdw: "aH rV : evex F3 0F38 33",
  vcvtph2ps: "rV mH : avx 66 0F38 13",
  vcvtps2ph: "mH rV ib : avx 66 0F3A 1D",
  vcvtps2pd: "rV mH : avx 0F 5A",
  vcvtpd2ps: "rH mV : avx 66 We 0F 5A",
  vcvtdq2ps: "rV mV : avx 0F 5B",
  vcvtdq2pd: "rV mH : avx F3 0F E6",
  vcvttps2dq: "rV mV : avx F3 0F 5B",
  vcvttpd2dq: "rH mV : avx 66 We 0F E6",
  vcvtudq2ps: "rV mV : evex F2 0F 7A",
  vcvtudq2pd: "rV mH : evex F3 0F 7A",
  vcvtqq2ps: "rH mV : evex W 0F 5B",
  vcvtqq2pd: "rV mV : evex F3 W 0F E6",
  vcvtuqq2ps: "rH mV : evex F2 W 0F 7A",
  vcvtuqq2pd: "rV mV : evex F3 W 0F 7A",
  vcvttps2udq: "rV mV : evex 0F 78",
  vcvttps2qq: "rV mH : evex 66 0F 7A",
  vcvttps2uqq: "rV mH : evex 66 0F 78",
  vcvttpd2udq: "rH mV : evex W 0F 78",
  vcvttpd2qq: "rV mV : evex 66 W 0F 7A",
  vcvttpd2uqq: "rV mV : evex 66 W 0F 78",
} as const;

export type FormName = keyof typeof FORMS;

export interface Form {
  readonly mnemonic: string;
  /** One letter for each operand. */
  readonly places: string;
  readonly sizes: string;
  readonly scheme: "legacy" | "vex" | "evex" | "avx";
  /** 0x66, 0xf0, 0xf2, 0xf3 or 0. */
  readonly prefix: number;
  readonly w: "W" | "We" | undefined;
  /** Whether it is as long as the target's vectors, and not 128 bits. */
  readonly isLong: boolean;
  /** 0 for none, then 0F, 0F38 and 0F3A. No legacy form has the last two. */
  readonly map: number;
  readonly opcode: readonly number[];
  readonly digit: number;
}

const parsed = new Map<FormName, Form>();

function parse(name: FormName): Form {
  const [operands, tokens] = FORMS[name].split(":").map((part) => part.split(" ").filter(Boolean));
  const take = <Token extends string>(...choices: Token[]): Token | undefined =>
    choices.includes(tokens[0] as Token) ? (tokens.shift() as Token) : undefined;
  const sizes = operands.map((operand) => operand[1]).join("");
  const digit = tokens.at(-1)?.startsWith("/") ? Number(tokens.pop()?.[1]) : 0;
  return {
    mnemonic: name.split("/")[0],
    places: operands.map((operand) => operand[0]).join(""),
    sizes,
    scheme: take("vex", "evex", "avx") ?? "legacy",
    prefix: Number.parseInt(take("66", "F0", "F2", "F3") ?? "0", 16),
    w: take("W", "We"),
    isLong: take("L") !== undefined || sizes.includes("V"),
    map: ["", "0F", "0F38", "0F3A"].indexOf(take("0F", "0F38", "0F3A") ?? ""),
    opcode: tokens.map((token) => Number.parseInt(token, 16)),
    digit,
  };
}

export function formOf(name: FormName): Form {
  const known = parsed.get(name);
  if (known) return known;
  const form = parse(name);
  parsed.set(name, form);
  return form;
}
