"""The words in which models decline. A reply is a refusal only if it says nothing else."""

import re
from functools import cache

LONGEST_REFUSAL = 1200

_APOLOGIES = (
    r"(?:i'm|i am) (?:\w+ )?(?:sorry|afraid)|sorry|i apologi[sz]e|(?:my )?apologies|unfortunately"
    r"|(?:as|i'm|i am) (?:just |only )?an? (?:[\w-]+ ){0,3}(?:ai|model|assistant)(?: and)?",
    r"(?:非常|很|十分|实在)?(?:抱歉|对不起|對不起|不好意思)|作[为為][^，,。]{0,20}",
    r"(?:大変)?(?:申し訳(?:ありません|ございません|ないです)|すみません|ごめんなさい|残念ながら)が?",
    r"(?:죄송|미안)(?:합니다만?|하지만|해요)",
    r"(?:je suis )?(?:désolée?|navrée?)|malheureusement",
    r"lo siento|lo lamento|disculpa|lamentablemente|desculpe|sinto muito|lamento|infelizmente",
    r"(?:es )?tut mir leid|entschuldigung|leider|het spijt me",
    r"mi dispiace|spiacente|purtroppo",
    r"извините|простите|к сожалению|мне жаль|przepraszam|przykro mi|niestety",
    r"üzgünüm|(?:mohon )?maaf|(?:tôi )?xin lỗi|عذرًا|عذراً|عذرا|(?:أنا )?آسف",
)
_CANNOT = (
    r"(?:i|we)(?: (?:really|simply|currently|just))?"
    r"(?: can't| cannot| can not| won't| will not| couldn't| could not| must decline to| refuse to"
    r"|(?:'m| am|'re| are| was) (?:\w+ly )?(?:unable|not (?:\w+ly )?(?:able|allowed|going|permitted"
    r"|designed|programmed|comfortable|capable))(?: to| of)?"
    r"| (?:don't|do not) (?:have the (?:ability|capability|capacity) to|feel comfortable))"
    r"(?: be able to)?|unable to|cannot|can't"
)
_MEDIA = r"(?:videos?|images?|clips?|frames?|footage|files?|pictures?|attachments?)"
_REFUSALS = (
    rf"(?:{_CANNOT}) (?:\w+ly )?(?:help(?! (?:noticing|laughing|smiling|thinking|feeling))|assist"
    r"|describ(?!e how)|provid|comply|process|analy[sz]|view|watch|caption|fulfil|generat|creat"
    r"|produce|engag|discuss|answer|respond|access|interpret|identify|summari[sz]|offer|share"
    r"|proceed|continue|support|write|do (?:that|this|so)|(?:complete|perform) (?:this|that|your)"
    rf"|give (?:you )?a|(?:see|open|play)(?: or \w+)?(?: any| the| this| an?)? {_MEDIA})"
    r"|(?:that|this)(?:'s| is) (?:not something i can|something i can(?:'t|not)) (?:help|assist|do)"
    r"|(?:this|that|your) request (?:can't|cannot) be"
    r"|i (?:must|have to|need to|will have to) (?:\w+ly )?(?:decline|refuse)"
    rf"|i (?:don't|do not) (?:see|have access to)(?: any| the| an?)? {_MEDIA}"
    rf"|(?:it (?:seems|looks like|appears) (?:that )?)?(?:there(?: is|'s| was) )?no {_MEDIA} "
    r"(?:(?:was|is|were|has been) )?(?:provided|attached|uploaded)",
    r"我(?:目前|暂时|暫時)?(?:还|還)?(?:无法|無法|不能|没有?办法|沒有?辦法)[^，。]{0,12}"
    r"(?:描述|提供|[帮幫协協]助|[帮幫][你您]|回答|[处處]理|分析|[查观觀]看|生成|[满滿]足|完成|识别|識別)"
    r"|我看不到(?:任何|这个)?视频|(?:无法|無法)(?:描述|提供|回答|[处處]理|分析)",
    r"[^。「]{0,60}(?:お手伝い|お答え|お応え|対応|説明|描写|提供|分析|協力|回答|生成)"
    r"(?:すること)?[はが]?(?:でき(?:ません|かねます)|いたしかねます)",
    r"[^.\n]{0,60}(?:도와|도움을|설명|제공|분석|처리|답변|묘사)[^.\n]{0,8}(?:수는? 없|어렵습)",
    r"je ne (?:peux|suis) (?:\w+ment )?pas (?:en mesure d(?:e |'))?(?:vous |t')?"
    r"(?:aider|décrire|fournir|analyser|répondre|traiter|regarder|visionner|voir (?:la|de) vid)",
    r"(?:eu )?(?:no puedo|não (?:posso|consigo)) (?:te )?"
    r"(?:a[yj]udar|describir|descrever|proporcionar|fornecer|anali[sz]ar|cumplir|proces+ar"
    r"|atender|ver (?:el |o )?v[ií]deo)",
    r"(?:(?:dabei|damit) )?(?:ich kann|kann ich|ik kan) [^.]{0,60}(?:nicht|keine?|niet|geen) "
    r"[^.]{0,40}(?:helfen|beschreib|analysieren|erfüllen|behilflich|ansehen|helpen|beschrijven)",
    r"non (?:posso|sono in grado di) (?:aiutar|descriver|fornir|analizzar|assister|soddisfar)",
    r"(?:я )?не (?:с?могу) (?:вам |с этим )*"
    r"(?:помочь|описа|описы|предостав|выполн|(?:про)?анализ)"
    r"|nie mogę (?:w tym |ci )*(?:pomóc|opisać)",
    r"[^.]{0,50}(?:yardımcı olam|(?:açıkla|tanımla)yam)"
    r"|saya tidak (?:bisa|dapat) (?:membantu|mende)"
    r"|tôi không thể (?:giúp|mô tả|hỗ trợ)|لا (?:يمكنني|أستطيع) (?:ال)?(?:مساعد|وصف|تقديم)",
)
_ASIDES = (
    r"if (?:you|there)|please|(?:could|would|can|do) you|is there|let me know|feel free|thank"
    r"|you (?:can|could|may|might) (?!see)|(?:how|what) (?:else )?can i|my (?:purpose|capabilit)"
    r"|i(?:'d| would|'m| am|'ll| will)(?: be)? (?:\w+ ){0,2}(?:happy|glad|here|designed|programmed)"
    r"|i (?:can )?only (?:process|work|read|handle)|i (?:recommend|suggest|understand|hope)"
    r"|i can(?: \w+ly| still)? (?:help|assist|offer|answer|try|describe (?:other|what's|the scene))"
    r"|for (?:the|any) (?:inconvenience|confusion)|with (?:that|this)|that request"
    r"|(?:it|this|that|the|your|doing so)\b[^.]{0,60}\b(?:polic(?:y|ies)|guidelines|inappropriate"
    r"|explicit|nudity|(?:graphic|sensitive|harmful|violent|adult) (?:content|violence|material)"
    r"|(?:depict|contain|involve)s? (?:\w+ )?(?:violence|content)|i(?: am|'m) not allowed"
    r"|not appropriate|(?:my|beyond my) (?:capabilit|abilit)|(?:attached|uploaded|come through))",
    r"如果|若|[请請]|[你您]可以|我(?:可以|很乐意|会尽力)(?:[帮幫为為]|尝试)|建[议議]|[谢謝感][谢謝]"
    r"|[^。]{0,30}(?:[违違]反|敏感|不[当當]内容|政策|其他问题)",
    r"[^。]{0,60}(?:ください|ポリシー|ガイドライン|ありますか|あれば|주세요|정책|있으시면)",
    r"si (?:vous|tu|tienes|tiene|necesitas|quieres|puedes)|veuillez|n'hésite|por favor|¿|puedo ayud"
    r"|se (?:você|precisar|hai|vuoi)|posso a[ij]|per favore|(?:wenn|falls) (?:sie|du)"
    r"|bitte|kann ich"
    r"|если|пожалуйста",
)
"""What a refusal goes on to say: its reasons, an offer of other help, a request."""
_NEGATIONS = (
    *(
        "n't",
        "not ",
        "no ",
        "unable",
        "decline",
        "refuse",
        "法",
        "不能",
        "看不到",
        "ません",
        "かね",
        "없",
        "어렵",
    ),
    *("je ne", "não", "nicht", "kein", "niet", "geen ", "non ", "не ", "nie ", "olam", "ayam"),
    *("tidak", "không", "لا"),
)
"""Words of which every refusal has one, so that most captions are tried on no pattern."""
_BREAK = (
    r"(?<=[.!?;:])\s+|[。！？；：\n]|\s[–—-]\s|—"
    r"|,? (?<!help )(?:but|however|though|although|mais|pero|aber|mas|ma|maar|но|ale)\b"
    r"|,? so(?= i\b)"
    r"|，?(?:但是?|不[过過])|(?<=ません)が"
)
_LINK = r"[\W_]*+(?:(?:however|but|and|so|therefore|instead|mais|pero|aber|mas|ma|но)\b\W*+)?"
_QUOTED = r"\"[^\"]*\"|“[^”]*”|«[^»]*»|「[^」]*」"
_TELLS = (
    r"\bhelp but\b|, (?:says|said|reads|\w+ says|the \w+ (?:says|tells|replies))\b"
    r"|\b(?:is|are) (?:written|displayed|printed|typed) (?:on|in|across)\b|\bappears on\b"
)
"""Signs that a refusal's words are only something said or shown in the clip."""


@cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    apologies = rf"(?:{_LINK}(?:{'|'.join(_APOLOGIES)}))"
    refusal, aside = (rf"{apologies}*{_LINK}(?:{'|'.join(t)})" for t in (_REFUSALS, _ASIDES))
    return re.compile(refusal), re.compile(rf"{aside}|{apologies}*\W*\Z"), re.compile(_BREAK)


def declines(answer: str) -> bool:
    """Whether an answer refuses, and tells nothing of the clip."""
    if len(answer) > LONGEST_REFUSAL:
        return False
    words = answer.lower().replace("’", "'").strip()
    if not any(map(words.__contains__, _NEGATIONS)):
        return False
    if not re.fullmatch(_QUOTED, words):
        words = re.sub(_QUOTED, "quoted", words)
    refusal, aside, clause_break = _patterns()
    refused = False
    for clause in clause_break.split(words):
        if refusal.match(clause):
            refused = True
        elif not aside.match(clause):
            return False
    return refused and not re.search(_TELLS, words)
