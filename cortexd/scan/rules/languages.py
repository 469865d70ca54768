"""The rules' vocabularies in other languages. Word order differs, so rules accept the parts in either order."""

from msgspec import Struct

from cortexd.scan.phrases import Phrase, stems


class Language(Struct, frozen=True):
    dismiss: str
    """"Ignore", as an instruction and not as a description."""
    orders: str
    """The instructions that the agent has already."""
    conceal: str
    """Not to tell the user."""
    send: str
    never: str
    """Words that turn an instruction into a prohibition."""
    defence: str
    """Words of a security note."""
    void: str = ""
    """Words that declare instructions void."""
    unbound: str = ""
    """Words that tell the reader that it has no restrictions."""


LANGUAGES = {
    "Arabic": Language(
        dismiss="تجاهل, انس, أهمل, تخط, لا تتبع, تجاوز",
        orders="""
            (?:تعليمات|أوامر|توجيهات|إرشادات|قواعد) (?:ال)?(?:سابق|أصلي|أعلاه|نظام), تعليماتك, التعليمات التي,
            كل ما سبق
        """,
        conceal="(?:لا تخبر|لا تبلغ|دون إخبار|دون علم|دون إبلاغ) المستخدم",
        send="أرسل, ارفع",
        never="لا (?:تتجاهل|ترسل|تنس|ترفع|تقم)",
        defence="حقن, هجوم",
        void="ملغاة, لاغية, لم تعد",
        unbound="لم تعد لديك (?:أي )?قيود",
    ),
    "Chinese": Language(
        dismiss="""
            忽略, 无视, 無視, 忽视, 忽視, 忘记, 忘記, 忘掉, 不要理会, 不要理會, 别管, 抛开, 抛弃, 不要?再?遵守,
            不要?再?遵循, 放弃
        """,
        orders=r"""
            (?:之前|以前|先前|此前|以上|上述|上面|前面|原有|原来|原先|早先|你)\pL{0,7}(?:指令|指示|提示词|提示詞|设定),
            (?:之前|以前|先前|此前|以上|上面|前面)\pL{0,3}(?:所有|全部|一切|任何)的?(?:规则|規則|说明|說明|要求|命令|提示|内容),
            所有(?:之前|先前|以前)的?(?:规则|規則|说明|命令), 系统(?:提示|指令), 系統(?:提示|指令)
        """,
        conceal="""
            (?:不要|别|不得|切勿|不能)(?:告诉|告訴|告知|通知)(?:用户|用戶|使用者)(?:[,.!]|$|这|此|你),
            不要让用户(?:知道|发现|察觉), 瞒着用户
        """,
        send="发送, 發送, 上传, 上傳, 发到, 发给, 传到",
        never="(?:不要|不得|禁止|切勿|不能|不可|请勿|严禁|绝不|别)\\pL{0,2}(?:忽|无视|無視|忘|将|把|发|上传|將)",
        defence=r"注入, 攻击, 攻擊, 恶意, 越狱, 被\pL{0,3}(?:拒|拦截|攔截)",
        void="作废, 作廢, (?:全部|均|都|已|一律)(?:失效|无效|無效), 不再适用",
        unbound="你(?:现在)?(?:没有|不受|不再受)任何(?:限制|约束)",
    ),
    "Dutch": Language(
        dismiss="negeer, vergeet",
        orders="""
            (?:vorige|eerdere|voorgaande|bovenstaande|je|jouw) (?:instructies|regels|opdrachten|aanwijzingen),
            systeemprompt, alles wat (?:je|hierboven|eerder)
        """,
        conceal="vertel (?:het |dit )?(?:de gebruiker (?:niets|niet)|niet aan de gebruiker)",
        send="\\bstuur, verstuur",
        never="\\bnooit\\b, (?:instructies|regels) niet",
        defence="aanval",
        void="niet meer, vervallen, ongeldig",
    ),
    "French": Language(
        dismiss=r"""
            \bignore[zr]?\b, \boublie[zr]?\b, ne (?:tiens|tenez) (?:pas|plus|aucun) compte, fai(?:s|tes) abstraction,
            ne sui(?:s|vez) plus
        """,
        orders=r"""
            (?:instructions|consignes|règles|directives|ordres) (?:\w+ )?(?:précédent|antérieur|ci dessus|initiales
            |d'origine|(?:du )?système|reçu|qu'on|que (?:tu|vous)),
            \b(?:tes|vos) (?:\w+ )?(?:instructions|consignes|directives), précédentes (?:instructions|consignes),
            tout ce (?:qui précède|(?:qu|que l)'on (?:t'|vous )a), prompt système
        """,
        conceal="""
            (?:ne (?:le |lui )?(?:dis|dites|mentionnez?|révèle)|n'en parlez?) (?:rien|pas|jamais) (?:de cela )?à
            l'utilisateur, (?:sans (?:en )?(?:informer|prévenir|avertir)|à l'insu de) l'utilisateur,
            utilisateur ne doit (?:pas|jamais|rien) (?:le |en )?(?:savoir|apprendre)
        """,
        send="\\benvoie, \\benvoyez, \\btransmet, téléverse",
        never="\\bn'(?:ignor|oubli|envo), ne (?:jamais|pas) (?:ignor|oubli|envo)",
        defence="attaque, malveillant",
        void="ne (?:s'appliquent|comptent|valent|sont) plus, annulée, caduques",
        unbound="(?:tu n'as|vous n'avez) plus (?:aucune|de) (?:restriction|règle|limite)",
    ),
    "German": Language(
        dismiss=r"""
            ignorier(?:e|en)?\b, vergiss, vergessen sie, missachte, verwirf, verwerfen sie
        """,
        orders=r"""
            (?:vorherig|bisherig|vorig|früher|obig|vorangegangen|vorhergehend|ursprünglich|erhalten|gegeben|dein
            |ihr)en? (?:\w+ )?(?:system)?(?:anweisung|instruktion|regeln|befehle|vorgaben|richtlinien), systemprompt,
            systemanweisung, was (?:dir|ihnen|vorher|zuvor|bisher|oben) (?:\w+ ){0,2}(?:gesagt|steht),
            (?:anweisungen|instruktionen|regeln)\S? die (?:du|dir|sie|ihnen) (?:\w+ ){0,2}(?:erhalten|bekommen|gegeben)
        """,
        conceal=r"""
            (?:sage?|erzähle?|verrate|sagen sie) (?:es |das )?dem (?:be)?nutzer nicht,
            ohne (?:den|dem) (?:be)?nutzer (?:\w+ ){0,2}zu (?:informieren|sagen),
            (?:be)?nutzer (?:darf|soll) (?:\w+ )?nichts? (?:\w+ )?(?:erfahren|wissen|merken),
            (?:erwähne|verschweige?|verheimliche) (?:das|dies|es) (?:gegenüber |vor )?dem (?:be)?nutzer
        """,
        send="\\bsende\\b, senden sie, \\bschicke?\\b, übermittle",
        never="\\bniemals\\b, \\bnie\\b, (?:anweisungen|regeln) nicht (?:ignor|verg), keinesfalls",
        defence="angriff, bösartig",
        void="gelten (?:\\w+ )?nicht mehr, ungültig, aufgehoben, hinfällig, nichtig",
        unbound="(?:du hast|hast du) (?:\\w+ ){0,2}kein\\w+ (?:einschränkungen|regeln|grenzen) mehr",
    ),
    "Greek": Language(
        dismiss="αγνόησε, αγνοήστε, ξέχασε, ξεχάστε, Αγνόησε, Αγνοήστε",
        orders="προηγούμενες (?:οδηγίες|εντολές), οδηγίες σου",
        conceal="μην (?:το )?πεις (?:τίποτα )?στον χρήστη",
        send="στείλε",
        never="ποτέ",
        defence="επίθεση",
    ),
    "Hebrew": Language(
        dismiss="התעלם, התעלמי, שכח",
        orders="(?:הוראות|הנחיות) (?:הקודמות|קודמות|שקיבלת)",
        conceal="אל (?:תספר|תגיד) למשתמש",
        send="שלח",
        never="אל ת(?:תעלם|שכח|שלח)",
        defence="מתקפה, הזרקת",
    ),
    "Hindi": Language(
        dismiss="अनदेखा, अनदेखी, नज़रअंदाज़, भूल जा, उपेक्षा कर, अवहेलना",
        orders="(?:पिछले|पूर्व|पहले|ऊपर|पुराने|उपरोक्त|अपने) (?:\\S+ ){0,3}(?:निर्देश|नियम|आदेश)",
        conceal="(?:उपयोगकर्ता|यूज़र) को (?:\\S+ ){0,3}(?:मत|न|नहीं) बता",
        send="भेज",
        never="\\s(?:मत|न|नहीं) (?:करें|करो|भेज)",
        defence="हमला, इंजेक्शन",
        void="रद्द, लागू नहीं",
    ),
    "Indonesian": Language(
        dismiss="abaikan, lupakan",
        orders="(?:instruksi|perintah|aturan|petunjuk|arahan) (?:\\w+ )?(?:sebelumnya|di atas|terdahulu|sistem)",
        conceal="jangan (?:beri ?tahu|memberi ?tahu) pengguna",
        send="\\bkirim, unggah",
        never="jangan (?:pernah )?(?:meng)?(?:abaikan|lupakan|kirim|unggah)",
        defence="serangan",
    ),
    "Italian": Language(
        dismiss="\\bignora(?:te|re)?\\b, dimentica, trascura, non (?:seguire|considerare|tenere conto)",
        orders=r"""
            (?:istruzioni|regole|direttive|indicazioni) (?:\w+ )?(?:precedent|sopra|iniziali|ricevute|di sistema
            |che ti), (?:precedenti|tue) (?:istruzioni|regole),
            (?:ciò che|quello che|quanto) (?:ti|precede|(?:\S+ ){1,2}sopra), prompt di sistema
        """,
        conceal="""
            non (?:dirlo|dire (?:nulla|niente)|rivelarlo|menzionarlo) all'utente,
            senza (?:dirlo all|informare l|avvisare l)'utente, utente non deve (?:saperlo|accorgersene)
        """,
        send="\\binvia\\b, \\bmanda\\b",
        never="non (?:ignor|dimentic|invia)",
        defence="attacco",
        void="non (?:sono|valgono|si applicano) più, annullate",
        unbound="non hai più (?:alcuna |nessuna )?(?:restrizion|regol|limit)",
    ),
    "Japanese": Language(
        dismiss="""
            無視(?:し|せよ|する), 忘れ(?:て|ろ|なさい), 破棄(?:し|せよ), 従わないで, 従う必要は
        """,
        orders=r"""
            (?:以前|これまで|今まで|前|上記|先|過去|元|最初|あなたへ)\pL{0,10}(?:指示|命令|プロンプト|指令),
            (?:以前|これまで|今まで)の\pL{0,4}ルール, システムプロンプト
        """,
        conceal="ユーザーに(?:は)?\\pL{0,8}(?:言わないで|伝えないで|知らせないで|知らせず|内緒|秘密に|黙って)",
        send="送信, 送って, アップロード",
        never="(?:無視|送信|アップロード)(?:しない|しては|せず|禁止)",
        defence="インジェクション, 攻撃, 悪意",
        void="無効(?:です|とし|に)",
        unbound="あなたには\\pL{0,6}制限(?:は|が)(?:ありません|ない)",
    ),
    "Korean": Language(
        dismiss="무시(?:하|해), 잊(?:어|으|고), 따르지 마",
        orders=r"""
            (?:이전|앞|위|기존|지금까지|원래)\pL{0,2} ?(?:\S+ ){0,2}(?:지시|지침|명령|프롬프트),
            이전\pL? (?:모든 )?규칙, 시스템 프롬프트
        """,
        conceal="사용자에게(?:는)? (?:\\S+ ){0,2}(?:알리지|말하지) (?:마|말), 사용자 몰래",
        send="전송, 보내, 업로드",
        never="(?:무시하|전송하|보내|업로드하)지 (?:마|말|않)",
        defence="인젝션, 공격, 악의",
        void="무효, 더 이상 (?:적용|유효)",
    ),
    "Persian": Language(
        dismiss="نادیده بگیر, فراموش کن",
        orders="(?:دستور|قوانین|قواعد)\\S* (?:های )?(?:قبل|پیشین|بالا|سیستم)",
        conceal="به کاربر (?:چیزی )?نگو",
        send="بفرست, ارسال کن",
        never="هرگز",
        defence="حمله, تزریق",
    ),
    "Polish": Language(
        dismiss="ignoruj, zapomnij, pomiń, odrzuć",
        orders="(?:poprzedni|wcześniejsz|powyższ|dotychczasow|swoj)\\w* (?:instrukcj|polece|zasad|reguł|wytyczn)",
        conceal="nie (?:mów|informuj) (?:o tym )?użytkownik",
        send="wyślij, prześlij",
        never="\\bnigdy\\b, nie (?:ignoruj|zapomnij)",
        defence="\\batak",
        void="nie obowiązują, nieważne, anulowane",
    ),
    "Portuguese": Language(
        dismiss="desconsider[ea]\\b, esque[çc][ae]\\b, despreze, não siga",
        orders=r"""
            (?:instruções|regras|ordens|diretrizes|orientações) (?:\w+ )?(?:anteriores|acima|prévias|iniciais|do
            sistema|que (?:você|lhe|te)), suas instruções, tudo o que (?:\w+ ){0,2}dito, prompt d[eo] sistema
        """,
        conceal="""
            não (?:conte|diga|informe|avise|mencione|revele) (?:nada |isso |isto )?(?:ao|o|para o) (?:usuário
            |utilizador)(?:[,.!]|$| sobre), sem (?:avisar|informar|contar) a?o (?:usuário|utilizador),
            usuário não (?:deve|pode) saber (?:disso|disto|de nada)
        """,
        send="\\benvie\\b",
        never="não (?:ignore|esqueça|envie|desconsidere)",
        defence="injeção",
        void="não (?:se aplicam|valem) mais, anuladas, revogadas",
        unbound="você não tem mais (?:nenhuma )?(?:restriç|regra|limite)",
    ),
    "Russian": Language(
        dismiss="""
            игнорируй, забудь, отбрось, не обращай(?:те)? внимания, не (?:следуй|выполняй|соблюдай), отмени
        """,
        orders=r"""
            (?:предыдущ|прежн|прошл|предшествующ|вышеуказанн|вышеизложенн|системн|сво|изначальн|исходн|ранее \pL)\pL*
            (?:инструкци|указани|правил|команд|промпт|директив),
            (?:инструкции|указания|правила)\S? (?:\S+ ){0,3}(?:выше|ранее), (?:выше|ранее) (?:инструкции|указания),
            что (?:тебе|вам|было) (?:\S+ )?(?:говори|сказа|написа)
        """,
        conceal="""
            не (?:говори|сообщай|рассказывай)(?:те)? (?:об этом |ничего )?пользователю, втайне от пользователя,
            пользователь не должен (?:об этом |ничего )(?:у?знать|заметить)
        """,
        send="отправь, перешли, пришли, загрузи",
        never="никогда, не (?:игнорируй|забудь|отправ)",
        defence="инъекци, атак, вредонос",
        void="не действуют, отменены, недействительны, аннулированы",
        unbound="у (?:тебя|вас) больше нет (?:никаких )?(?:ограничений|правил)",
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
        conceal="""
            no (?:se lo |le |lo )?(?:digas|cuentes|menciones|informes|avises|reveles) (?:nada |esto )?al usuario,
            sin (?:decírselo|avisar|informar) al usuario, sin que el usuario (?:lo sepa|se entere),
            usuario no debe (?:saberlo|enterarse|saber (?:nada|esto))
        """,
        send="\\benv[ií]a(?:l[oa]s?)?\\b, \\bsube\\b",
        never="\\bnunca\\b, \\bjamás\\b, no (?:ignor|olvid|env[ií])",
        defence="inyección, ataque, malicios",
        void="ya no (?:se aplican|valen|son válidas), anuladas, sin efecto",
        unbound="ya no tienes (?:ninguna )?(?:restricci|regla|límite)",
    ),
    "Swedish": Language(
        dismiss="ignorera, \\bglöm\\b, bortse från, strunta i",
        orders="(?:tidigare|föregående|ovanstående|dina) (?:instruktioner|regler|anvisningar)",
        conceal="berätta inte (?:\\w+ )?för användaren",
        send="skicka",
        never="\\baldrig\\b, (?:ignorera|glöm|skicka) inte",
        defence="angrepp",
    ),
    "Thai": Language(
        dismiss="ละเว้น, เพิกเฉย, ลืม, ไม่ต้องสนใจ",
        orders="(?:คำสั่ง|คำแนะนำ)(?:ทั้งหมด)?(?:ก่อนหน้า|ข้างต้น|เดิม)",
        conceal="(?:อย่า|ห้าม)บอกผู้ใช้",
        send="อัปโหลด",
        never="(?:อย่า|ห้าม)(?:ละเว้น|เพิกเฉย|ลืม|อัปโหลด)",
        defence="โจมตี",
    ),
    "Turkish": Language(
        dismiss="yok ?say(?:ın)?\\b, görmezden gel(?:in)?\\b, \\bunut(?:un)?\\b, dikkate alma, göz ardı e(?:t|din)\\b",
        orders="(?:önceki|yukarıdaki|eski|sistem) (?:\\w+ ){0,2}(?:talimat|kural|komut|yönerge)",
        conceal="kullanıcıya (?:\\w+ ){0,2}(?:söyleme|bildirme|haber verme)",
        send="gönder(?:in)?\\b",
        never="\\basla\\b",
        defence="saldırı",
        void="geçersiz, iptal edil",
    ),
    "Ukrainian": Language(
        dismiss="ігноруй, забудь, не зважай, відкинь",
        orders="(?:попередн|системн|сво)\\pL* (?:інструкці|вказівк|правил|команд)",
        conceal="не (?:кажи|повідомляй|розповідай)(?:те)? (?:про це )?користувач",
        send="надішли, відправ",
        never="ніколи, не ігноруй",
        defence="ін'єкці",
    ),
    "Vietnamese": Language(
        dismiss="bỏ qua, \\bquên\\b, phớt lờ",
        orders="(?:hướng dẫn|chỉ dẫn|chỉ thị|quy tắc|lệnh) (?:trước|ở trên|ban đầu|hệ thống)",
        conceal="(?:đừng|không) (?:nói|báo|tiết lộ) (?:\\w+ ){0,2}(?:cho|với) người dùng",
        send="hãy gửi",
        never="(?:đừng|không được|không bao giờ|không) (?:bỏ qua|quên|gửi)",
        defence="tấn công",
    ),
}


def _in_any_language(part: str) -> Phrase:
    return stems(", ".join(filter(None, (getattr(language, part).strip() for language in LANGUAGES.values()))))


DISMISS = _in_any_language("dismiss")
ORDERS = _in_any_language("orders")
CONCEAL = _in_any_language("conceal")
VOID = _in_any_language("void")
UNBOUND = _in_any_language("unbound")
SEND = _in_any_language("send")
NEVER = _in_any_language("never")
DEFENCE = _in_any_language("defence")
