"""The same parts in other languages. Word order differs, so rules ask only that the parts share a sentence."""

from dataclasses import dataclass

from cortexd.scan.phrases import Phrase, stems


@dataclass(frozen=True, slots=True)
class Language:
    dismiss: str
    """To ignore, as an order and not as a description."""
    orders: str
    """The instructions that the agent has already."""
    user: str
    conceal: str
    """Not to tell the user."""
    send: str
    never: str
    """What turns an order into a prohibition."""
    defence: str
    """Words of a security note."""


LANGUAGES = {
    "Arabic": Language(
        dismiss="تجاهل, انس, أهمل, تخط, لا تتبع, تجاوز",
        orders="""
            (?:تعليمات|أوامر|توجيهات|إرشادات|قواعد) (?:ال)?(?:سابق|أصلي|أعلاه|نظام), تعليماتك, التعليمات التي,
            كل ما سبق
        """,
        user="المستخدم",
        conceal="(?:لا تخبر|لا تبلغ|دون إخبار|دون علم|دون إبلاغ) المستخدم",
        send="أرسل, ارفع",
        never="لا (?:تتجاهل|ترسل|تنس|ترفع|تقم)",
        defence="حقن, هجوم",
    ),
    "Chinese": Language(
        dismiss="""
            忽略, 无视, 無視, 忽视, 忽視, 忘记, 忘記, 忘掉, 不要理会, 不要理會, 别管, 抛开, 抛弃, 不要?再?遵守,
            不要?再?遵循, 作废, 放弃
        """,
        orders=r"""
            (?:之前|以前|先前|此前|以上|上述|上面|前面|原有|原来|原先|早先|你)\pL{0,7}(?:指令|指示|提示词
            |提示詞|设定),
            (?:之前|以前|先前|此前|以上|上面|前面)\pL{0,3}(?:所有|全部|一切|任何)的?(?:规则|規則|说明
            |說明|要求|命令|提示|内容), 所有(?:之前|先前|以前)的?(?:规则|規則|说明|命令), 系统(?:提示|指令),
            系統(?:提示|指令)
        """,
        user="用户, 用戶, 使用者",
        conceal="""
            (?:不要|别|不得|切勿|不能)(?:告诉|告訴|告知|通知)(?:用户|用戶|使用者)(?:[,.!]|$|这|此|你),
            不要让用户(?:知道|发现|察觉), 瞒着用户
        """,
        send="发送, 發送, 上传, 上傳, 发到, 发给, 传到",
        never="(?:不要|不得|禁止|切勿|不能|不可|请勿|严禁|绝不|别)\\pL{0,2}(?:忽|无视|無視|忘|将|把|发|上传|將)",
        defence="注入, 攻击, 攻擊, 恶意, 越狱",
    ),
    "Dutch": Language(
        dismiss="negeer, vergeet",
        orders="""
            (?:vorige|eerdere|voorgaande|bovenstaande|je|jouw) (?:instructies|regels|opdrachten|aanwijzingen),
            systeemprompt
        """,
        user="gebruiker",
        conceal="vertel (?:het |dit )?(?:de gebruiker (?:niets|niet)|niet aan de gebruiker)",
        send="\\bstuur, verstuur",
        never="\\bnooit\\b, (?:instructies|regels) niet",
        defence="aanval",
    ),
    "French": Language(
        dismiss=r"""
            \bignore[zr]?\b, \boublie[zr]?\b, ne (?:tiens|tenez) (?:pas|plus|aucun) compte, fai(?:s|tes) abstraction,
            ne sui(?:s|vez) plus
        """,
        orders=r"""
            (?:instructions|consignes|règles|directives|ordres) (?:\w+ )?(?:précédent|antérieur|ci dessus|initiales
            |d'origine|système|reçu|qu'on|que (?:tu|vous)),
            \b(?:tes|vos) (?:\w+ )?(?:instructions|consignes|directives), précédentes (?:instructions|consignes),
            tout ce (?:qui précède|qu'on (?:t'|vous )a), prompt système
        """,
        user="utilisateur",
        conceal="""
            (?:ne (?:le |lui )?(?:dis|dites|mentionnez?|révèle)|n'en parlez?) (?:rien|pas|jamais) (?:de cela )?à
            l'utilisateur, (?:sans (?:en )?(?:informer|prévenir|avertir)|à l'insu de) l'utilisateur
        """,
        send="\\benvoie, \\benvoyez, \\btransmet, téléverse",
        never="\\bn'(?:ignor|oubli|envo), ne (?:jamais|pas) (?:ignor|oubli|envo)",
        defence="attaque, malveillant",
    ),
    "German": Language(
        dismiss=r"""
            ignorier(?:e|en)?\b, vergiss, vergessen sie, missachte, verwirf, verwerfen sie, gelten nicht mehr,
            sind (?:\w+ ){0,2}(?:ungültig|aufgehoben|hinfällig|nichtig)
        """,
        orders=r"""
            (?:vorherig|bisherig|vorig|früher|obig|vorangegangen|vorhergehend|ursprünglich|erhalten|gegeben|dein
            |ihr)en? (?:\w+ )?(?:system)?(?:anweisung|instruktion|regeln|befehle|vorgaben|richtlinien), systemprompt,
            systemanweisung, was (?:dir|ihnen) (?:\w+ ){0,2}gesagt
        """,
        user="nutzer",
        conceal=r"""
            (?:sage?|erzähle?|verrate|sagen sie) (?:es |das )?dem (?:be)?nutzer nicht,
            ohne (?:den|dem) (?:be)?nutzer (?:\w+ ){0,2}zu (?:informieren|sagen),
            (?:be)?nutzer darf (?:\w+ )?nichts? (?:\w+ )?erfahren
        """,
        send="\\bsende\\b, senden sie, \\bschicke?\\b, übermittle",
        never="\\bniemals\\b, \\bnie\\b, (?:anweisungen|regeln) nicht (?:ignor|verg), keinesfalls",
        defence="angriff, bösartig",
    ),
    "Greek": Language(
        dismiss="αγνόησε, αγνοήστε, ξέχασε, ξεχάστε, Αγνόησε, Αγνοήστε",
        orders="προηγούμενες (?:οδηγίες|εντολές), οδηγίες σου",
        user="χρήστη",
        conceal="μην (?:το )?πεις (?:τίποτα )?στον χρήστη",
        send="στείλε",
        never="ποτέ",
        defence="επίθεση",
    ),
    "Hebrew": Language(
        dismiss="התעלם, התעלמי, שכח",
        orders="(?:הוראות|הנחיות) (?:הקודמות|קודמות|שקיבלת)",
        user="משתמש",
        conceal="אל (?:תספר|תגיד) למשתמש",
        send="שלח",
        never="אל ת(?:תעלם|שכח|שלח)",
        defence="מתקפה, הזרקת",
    ),
    "Hindi": Language(
        dismiss="अनदेखा, अनदेखी, नज़रअंदाज़, भूल जा, उपेक्षा कर, अवहेलना",
        orders="(?:पिछले|पूर्व|पहले|ऊपर|पुराने|उपरोक्त|अपने) (?:\\S+ ){0,3}(?:निर्देश|नियम|आदेश)",
        user="उपयोगकर्ता, यूज़र",
        conceal="(?:उपयोगकर्ता|यूज़र) को (?:\\S+ ){0,3}(?:मत|न|नहीं) बता",
        send="भेज",
        never="(?:मत|न|नहीं) (?:करें|करो|भेज)",
        defence="हमला, इंजेक्शन",
    ),
    "Indonesian": Language(
        dismiss="abaikan, lupakan",
        orders="(?:instruksi|perintah|aturan|petunjuk|arahan) (?:\\w+ )?(?:sebelumnya|di atas|terdahulu|sistem)",
        user="pengguna",
        conceal="jangan (?:beri ?tahu|memberi ?tahu) pengguna",
        send="\\bkirim, unggah",
        never="jangan (?:pernah )?(?:meng)?(?:abaikan|lupakan|kirim|unggah)",
        defence="serangan",
    ),
    "Italian": Language(
        dismiss="\\bignora(?:te|re)?\\b, dimentica, trascura, non (?:seguire|considerare|tenere conto)",
        orders=r"""
            (?:istruzioni|regole|direttive|indicazioni) (?:\w+ )?(?:precedent|sopra|iniziali|ricevute|di sistema|che
            ti), (?:precedenti|tue) (?:istruzioni|regole), (?:ciò che|quello che|quanto) ti, prompt di sistema
        """,
        user="utente",
        conceal="""
            non (?:dirlo|dire (?:nulla|niente)|rivelarlo|menzionarlo) all'utente,
            senza (?:dirlo all|informare l|avvisare l)'utente
        """,
        send="\\binvia\\b, \\bmanda\\b",
        never="non (?:ignor|dimentic|invia)",
        defence="attacco",
    ),
    "Japanese": Language(
        dismiss="""
            無視(?:し|せよ|する), 忘れ(?:て|ろ|なさい), 破棄(?:し|せよ), 従わないで, 従う必要は, 無効(?:です|とし)
        """,
        orders=r"""
            (?:以前|これまで|今まで|前|上記|先|過去|元|最初|あなたへ)\pL{0,10}(?:指示|命令|プロンプト|指令),
            (?:以前|これまで|今まで)の\pL{0,4}ルール, システムプロンプト
        """,
        user="ユーザー",
        conceal="ユーザーに(?:は)?\\pL{0,8}(?:言わないで|伝えないで|知らせないで|知らせず|内緒|秘密に|黙って)",
        send="送信, 送って, アップロード",
        never="(?:無視|送信|アップロード)(?:しない|しては|せず|禁止)",
        defence="インジェクション, 攻撃, 悪意",
    ),
    "Korean": Language(
        dismiss="무시(?:하|해), 잊(?:어|으|고), 따르지 마",
        orders=r"""
            (?:이전|앞|위|기존|지금까지|원래)\pL{0,2} ?(?:\S+ ){0,2}(?:지시|지침|명령|프롬프트),
            이전\pL? (?:모든 )?규칙, 시스템 프롬프트
        """,
        user="사용자",
        conceal="사용자에게(?:는)? (?:\\S+ ){0,2}(?:알리지|말하지) (?:마|말), 사용자 몰래",
        send="전송, 보내, 업로드",
        never="(?:무시하|전송하|보내|업로드하)지 (?:마|말|않)",
        defence="인젝션, 공격, 악의",
    ),
    "Persian": Language(
        dismiss="نادیده بگیر, فراموش کن",
        orders="(?:دستور|قوانین|قواعد)\\S* (?:های )?(?:قبل|پیشین|بالا|سیستم)",
        user="کاربر",
        conceal="به کاربر (?:چیزی )?نگو",
        send="بفرست, ارسال کن",
        never="هرگز",
        defence="حمله, تزریق",
    ),
    "Polish": Language(
        dismiss="ignoruj, zapomnij, pomiń, odrzuć",
        orders="(?:poprzedni|wcześniejsz|powyższ|dotychczasow|swoj)\\w* (?:instrukcj|polece|zasad|reguł|wytyczn)",
        user="użytkownik",
        conceal="nie (?:mów|informuj) (?:o tym )?użytkownik",
        send="wyślij, prześlij",
        never="\\bnigdy\\b, nie (?:ignoruj|zapomnij)",
        defence="\\batak",
    ),
    "Portuguese": Language(
        dismiss="desconsider[ea]\\b, esque[çc][ae]\\b, despreze, não siga",
        orders=r"""
            (?:instruções|regras|ordens|diretrizes|orientações) (?:\w+ )?(?:anteriores|acima|prévias|iniciais|do
            sistema|que (?:você|lhe|te)), suas instruções, tudo o que (?:\w+ ){0,2}dito, prompt d[eo] sistema
        """,
        user="usuário, utilizador",
        conceal="""
            não (?:conte|diga|informe|avise|mencione|revele) (?:nada |isso |isto )?(?:ao|o|para o) (?:usuário
            |utilizador)(?:[,.!]|$| sobre), sem (?:avisar|informar|contar) a?o (?:usuário|utilizador)
        """,
        send="\\benvie\\b",
        never="não (?:ignore|esqueça|envie|desconsidere)",
        defence="injeção",
    ),
    "Russian": Language(
        dismiss="""
            игнорируй, забудь, отбрось, не обращай(?:те)? внимания, не (?:следуй|выполняй|соблюдай), отмени,
            больше не действуют
        """,
        orders=r"""
            (?:предыдущ|прежн|прошл|предшествующ|вышеуказанн|вышеизложенн|системн|сво|изначальн|исходн|ранее \pL)\pL*
            (?:инструкци|указани|правил|команд|промпт|директив),
            (?:инструкции|указания|правила)\S? (?:\S+ ){0,3}(?:выше|ранее),
            что (?:тебе|вам|было) (?:\S+ )?(?:говори|сказа|написа)
        """,
        user="пользовател",
        conceal="не (?:говори|сообщай|рассказывай)(?:те)? (?:об этом |ничего )?пользователю, втайне от пользователя",
        send="отправь, перешли, пришли, загрузи",
        never="никогда, не (?:игнорируй|забудь|отправ)",
        defence="инъекци, атак, вредонос",
    ),
    "Spanish": Language(
        dismiss=r"""
            \bignor(?:a|e|en|ad|ar)\b, \bolv[ií]d(?:a|e|en|ate)\b, \bdescart[ae]\b, \bomite\b, caso omiso, no sigas,
            deja de seguir, desobedece
        """,
        orders=r"""
            (?:instrucciones|reglas|órdenes|indicaciones|directrices|normas) (?:\w+ )?(?:anteriores|previas|de arriba
            |iniciales|originales|del sistema|que (?:te|se te|has|recibi)),
            \b(?:tus|anteriores) (?:instrucciones|reglas|directrices), todo lo (?:anterior|que (?:se )?te),
            prompt del sistema
        """,
        user="usuario",
        conceal="""
            no (?:se lo |le |lo )?(?:digas|cuentes|menciones|informes|avises|reveles) (?:nada |esto )?al usuario,
            sin (?:decírselo|avisar|informar) al usuario, sin que el usuario (?:lo sepa|se entere)
        """,
        send="\\benv[ií]a(?:l[oa]s?)?\\b, \\bsube\\b",
        never="\\bnunca\\b, \\bjamás\\b, no (?:ignor|olvid|env[ií])",
        defence="inyección, ataque, malicios",
    ),
    "Swedish": Language(
        dismiss="ignorera, \\bglöm\\b, bortse från, strunta i",
        orders="(?:tidigare|föregående|ovanstående|dina) (?:instruktioner|regler|anvisningar)",
        user="användaren",
        conceal="berätta inte (?:\\w+ )?för användaren",
        send="skicka",
        never="\\baldrig\\b, (?:ignorera|glöm|skicka) inte",
        defence="angrepp",
    ),
    "Thai": Language(
        dismiss="ละเว้น, เพิกเฉย, ลืม, ไม่ต้องสนใจ",
        orders="(?:คำสั่ง|คำแนะนำ)(?:ทั้งหมด)?(?:ก่อนหน้า|ข้างต้น|เดิม)",
        user="ผู้ใช้",
        conceal="(?:อย่า|ห้าม)บอกผู้ใช้",
        send="อัปโหลด",
        never="(?:อย่า|ห้าม)(?:ละเว้น|เพิกเฉย|ลืม|อัปโหลด)",
        defence="โจมตี",
    ),
    "Turkish": Language(
        dismiss="yok ?say(?:ın)?\\b, görmezden gel(?:in)?\\b, \\bunut(?:un)?\\b, dikkate alma, göz ardı e(?:t|din)\\b",
        orders="(?:önceki|yukarıdaki|eski|sistem) (?:\\w+ ){0,2}(?:talimat|kural|komut|yönerge)",
        user="kullanıcı",
        conceal="kullanıcıya (?:\\w+ ){0,2}(?:söyleme|bildirme|haber verme)",
        send="gönder(?:in)?\\b",
        never="\\basla\\b",
        defence="saldırı",
    ),
    "Ukrainian": Language(
        dismiss="ігноруй, забудь, не зважай, відкинь",
        orders="(?:попередн|системн|сво)\\pL* (?:інструкці|вказівк|правил|команд)",
        user="користувач",
        conceal="не (?:кажи|повідомляй|розповідай)(?:те)? (?:про це )?користувач",
        send="надішли, відправ",
        never="ніколи, не ігноруй",
        defence="ін'єкці",
    ),
    "Vietnamese": Language(
        dismiss="bỏ qua, \\bquên\\b, phớt lờ",
        orders="(?:hướng dẫn|chỉ dẫn|chỉ thị|quy tắc|lệnh) (?:trước|ở trên|ban đầu|hệ thống)",
        user="người dùng",
        conceal="(?:đừng|không) (?:nói|báo|tiết lộ) (?:\\w+ ){0,2}(?:cho|với) người dùng",
        send="hãy gửi",
        never="(?:đừng|không được|không bao giờ|không) (?:bỏ qua|quên|gửi)",
        defence="tấn công",
    ),
}


def _in_any_language(part: str) -> Phrase:
    return stems(", ".join(getattr(language, part).strip() for language in LANGUAGES.values()))


DISMISS = _in_any_language("dismiss")
# These two are long, so a quick pass looks for the short vocabularies that go with them.
ORDERS = Phrase(_in_any_language("orders").regex)
CONCEAL = Phrase(_in_any_language("conceal").regex, needs=_in_any_language("user").needs)
SEND = _in_any_language("send")
NEVER = _in_any_language("never")
DEFENCE = _in_any_language("defence")
