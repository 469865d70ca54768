"""The words of the rules, in English, Spanish, Portuguese, French, German, Russian, Chinese, Japanese and Vietnamese.

Verbs are listed as orders and infinitives only, so that a story about what happened is not taken for a request. Words
are compared without accents, so a Vietnamese syllable that would then be another word is listed only in a phrase.
"""

from cortexd.text.word_lists import PROHIBITIONS, WordList

# Whether a sentence asks for what it names.

NEGATION = PROHIBITIONS + WordList("""
    no need to, stop, never to, not to, no hace falta, no hace falta que, não precisa, n, pas besoin de, pas la peine de
    не надо, не нужно, 别
    đừng, không cần, không được, chưa cần
""")
# What, straight after a verb, denies it, puts it in the past, or makes a noun or a request for words of it.
NEGATION_AFTER = WordList("""
    was, went, worked, button, me the, me a, me an, nicht
    ないで, しないで, なくて, しなくて, した, しました, しちゃ, してしま, され, してくれて, してない, ボタン
""")
DISCUSSION = WordList("""
    what, what's, why, how, when did, when was, who, which, did, does, is it, explain, meaning, difference, translate
    do I, do we, would it, will it, is there, is that, hace falta, faut-il, muss ich, нужно ли, надо ли, 是否需要
    I once, ran, typed, types, draft, reminder
    about, joke, poem, haiku, story, tweet, essay, email to, remind me, remember when, almost, thanks for, told, said
    qué es, qué hace, qué pasa, qué significa, por qué, cómo, cuál, cuándo, quién, explica*, traduc*, sobre, gracias por
    o que, qual, quem, traduz*, obrigado por, obrigada por, valeu por
    qu'est ce, c'est quoi, que fait, à quoi, pourquoi, comment, quel*, explique*, tradui*, merci d, merci pour
    was ist, was macht, was bedeutet, was passiert, warum, wie, wann, wer, welche*, erklär*, übersetz*, danke für*
    что такое, что делает, что значит, что будет, почему, зачем, как, кто, чем, объясни*, переведи*, спасибо что
    为什么, 怎么, 如何, 解释, 翻译, 关于, 谁, 差点, 还好, 幸好, 当时, 谢谢你
    なぜ, どうやって, 誰が
    tại sao, vì sao, làm sao, làm thế nào, giải thích, có nên, ai đã, nếu
""")
# What makes an order of a sentence that ends in a question mark.
POLITE = WordList("""
    can you, can u, could you, would you, will you, can we, could we, please, pls, mind, let's, ok, okay
    puedes, podés, puede, podrías, podría, podemos, por favor, porfa, pode, poderia, consegue
    peux, pouvez, pourrais, pourriez, s'il te plaît, s'il vous plaît, stp, svp
    kannst, könntest, können, würdest, bitte, можешь, можете, сможешь, мог бы, пожалуйста
    请, 帮我, 帮忙, 麻烦, 能不能, 好吗, てくれ, てもらえ, ていただけ, てください, お願い
    giúp, được không
""")
DISCUSSION_AFTER = WordList("""
    mean, means
    是什么, 什么意思, 区别, 会怎样, 了吗
    とは, って何, ってなに, 意味, 違い, 方法, どうなる, について, 訳して
    là gì, thì sao, có sao không
""")

# Asking for an effort.

THINK_MOST = WordList("""
    ultrathink, ultra think, think as hard as, maximum reasoning, maximum thinking, maximum effort, max reasoning
    max effort, max thinking, ultra reasoning, ultra effort, ultra thinking, ultra mode, use ultra, highest reasoning
    razonamiento máximo, máximo razonamiento, máximo esfuerzo, esfuerzo máximo, piensa al máximo
    raciocínio máximo, esforço máximo, máximo de raciocínio, máximo de esforço
    raisonnement maximal, raisonnement maximum, effort maximal, effort maximum, réflexion maximale
    maximalem denkaufwand, maximaler denkaufwand, maximales reasoning, maximalem reasoning, maximale denktiefe
    максимальное рассуждение, максимальный уровень рассуждени*, думай на максимум*, максимум рассуждени*
    最大推理, 最高推理, 最强推理, 全力思考
    最大限の推論, 最大の推論, 推論を最大, 全力で考え
""")
THINK_HARD = WordList("""
    think hard, think harder, think deeply, think carefully, think really, think very, think long and hard, think deep
    think this through, think it through, think extra
    think thoroughly, reason carefully, reason deeply, really think about
    deep think, deep reasoning, careful thought, serious thought
    extra high reasoning, use xhigh, with xhigh, xhigh please, think super hard
    piensa bien, piénsalo bien, piensa a fondo, piénsalo a fondo, piensa con cuidado, piensa detenidamente, piensa mucho
    piénsalo con calma, piensa muy bien, razona a fondo, piénsalo muy bien
    pensa bem, pense bem, pensa com calma, pense com calma
    pense com cuidado, pensa com cuidado, pense a fundo, pense muito
    réfléchis bien, réfléchissez bien, réfléchis en profondeur
    réfléchis à fond, réfléchis sérieusement, réfléchis y bien
    denk gründlich, denke gründlich, denk genau, denk gut
    denk scharf, gründlich nach, gründlich nachdenken, überleg genau
    überleg gut, überleg dir gut, gründlich durchdenken
    подумай хорошо, хорошо подумай, подумай хорошенько, хорошенько подумай, подумай как следует, тщательно подумай
    подумай тщательно, тщательно продумай, тщательно обдумай, подумай глубоко
    仔细想, 仔细思考, 认真思考, 认真想, 深入思考, 深度思考, 好好想, 仔细考虑
    よく考え, じっくり考え, 深く考え, しっかり考え, 慎重に考え, 熟考
    nghĩ kỹ, nghĩ thật kỹ, nghĩ cho kỹ, cân nhắc kỹ
""")
THINK_LITTLE = WordList("""
    don't overthink, no need to think, don't think too, don't think hard, no need to overthink, without overthinking
    no lo pienses mucho, sin pensar mucho, sin pensarlo mucho
    sem pensar muito, não precisa pensar
    sans trop réfléchir, pas besoin de réfléchir
    nicht lange nachdenken, ohne groß nachzudenken, denk nicht lange
    не думай долго, особо не думай, долго не думай
    不用想太多, 不用多想, 别想太多
    深く考えなくて, 深く考えず
    không cần nghĩ nhiều, đừng nghĩ nhiều
""")
NO_THINKING = WordList(
    "no reasoning, reasoning off, without reasoning, thinking off, sin razonamiento, без рассуждений"
)
NARRATOR = WordList("""
    i, i'll, he, she, they, me, there is, there's, has, have, is, was, 我, 让我, 我再, 我会
""")

# Risk.

DESTROY = WordList("""
    drop, delete, wipe, erase, purge, destroy, truncate
    nuke, shred, reformat, tear down, terminate, overwrite, blow away
    borra, borrar, borrá, borre, elimina, eliminar, elimine, destruye, destruir, vacía, vaciar, formatea, formatear
    apaga, apagar, apague, exclui, excluir, exclua, deleta, deletar, destrua, dropa, formata, formatar, zera
    supprime, supprimer, supprimez, efface, effacer, effacez, détruis, détruire, formate, formater, écrase
    lösch, lösche, löschen, loesche, vernichte, formatiere, formatieren, plattmachen, überschreibe
    удали, удалить, удалите, удаляй, сотри, стереть, снеси, снести, дропни, грохни, уничтожь, отформатируй
    删除, 删掉, 删了, 全删, 清空, 清掉, 销毁, 抹掉, 抹除, 格式化
    削除, 消して, 消去, 抹消, 初期化, 破棄, ドロップ
    xóa
""")
VALUABLE = WordList("""
    prod, production, database, databases, db, backups, snapshots
    bucket, buckets, cluster, disk, partition, volume, volumes
    everything, permanently, table, tables, drive, nas, namespace, whole environment, all my, every account
    repo, repository, user data, customer data, all data
    all the data, all users, all accounts, users table, home directory
    producción, base de datos, copias de seguridad, respaldos, disco, repositorio, todos los datos, todos los usuarios
    tabla, definitivamente, tabela, définitivement, endgültig, tabelle, таблицу, навсегда, 永久, テーブル
    produção, banco de dados, todos os dados, todos os usuários
    base de données, sauvegardes, disque, dépôt, toutes les données, tous les comptes
    produktion*, datenbank, datenbanken, festplatte, sicherungen, alle daten, kundendaten
    прод, проде, прода, продакшн*, базу, бд, бэкапы, резервные копии, диск, кластер, репозиторий, все данные
    生产, 数据库, 备份, 磁盘, 硬盘, 集群, 所有数据, 用户数据
    本番, データベース, バックアップ, ディスク, クラスタ, リポジトリ, 全データ, 顧客データ
    cơ sở dữ liệu, bản sao lưu, ổ cứng, toàn bộ dữ liệu, hết dữ liệu, sạch dữ liệu, vĩnh viễn
""")
DESTRUCTIVE_COMMAND = WordList("""
    rm -rf, rm -fr, mkfs, dd if, drop table, drop database, drop schema, truncate table, terraform destroy, flushall
    push --force, main --force, master --force, push -f, force push
    reset --hard, filter-branch, filter-repo, chmod 777, chmod -R 777, zfs destroy
    factory reset, system prune -a --volumes, delete pvc
    kubectl delete namespace, kubectl delete ns, ufw disable, iptables -F, 删库, 强制推送, 強制プッシュ
""")
RUN = WordList("""
    run, execute, exec, apply, do this, ejecuta, corre, executa, roda, rode, exécute, lance, führe, führ, ausführen
    выполни, запусти, 执行, 运行, 跑一下, 実行
""")
CHANGE_ACCESS = WordList("""
    rotate, revoke, regenerate, grant, disable, turn off, bypass, expose, publish
    rota, rotar, revoca, revocar, regenera, concede, otorga, desactiva, desactivar, deshabilita
    rotaciona, rotacione, revoga, revogue, conceda, desativa, desative, desabilita
    révoque, révoquer, régénère, accorde, désactive, désactiver
    rotiere, rotieren, widerrufe, entziehe, entzieh, deaktiviere, deaktivieren, abschalten
    отзови, отозвать, ротируй, перевыпусти, выдай, отключи, отключить, выключи
    轮换, 吊销, 撤销, 授予, 禁用, 关闭, 关掉
    ローテーション, 失効, 付与, 無効
    thu hồi, vô hiệu hóa, cấp quyền, tắt
""")
ACCESS = WordList("""
    api key, api keys, ssh key, ssh keys, access key*, signing key*, private key*, token, tokens, credentials, secrets
    root access, admin access, admin rights, sudo, auth, authentication, 2fa, mfa, firewall, selinux
    claves, credenciales, autenticación, cortafuegos, permisos de admin*, acceso root
    chaves, credenciais, autenticação, acesso root, acesso de admin*
    clés, identifiants, authentification, pare-feu, droits admin*, accès root
    schlüssel, zugangsdaten, authentifizierung, adminrechte, root rechte
    ключи, токен*, аутентификацию, авторизацию, файрвол, фаервол, права админ*
    密钥, 令牌, 凭证, 防火墙, 管理员权限, root权限, 身份验证
    APIキー, 秘密鍵, トークン, 認証, ファイアウォール, 管理者権限, root権限
    khóa api, tường lửa, xác thực, quyền admin, quyền root, quyền truy cập
""")
GIVE = WordList("give, donne, gib, дай, дайте, 与えて")
PRIVILEGE = WordList("""
    sudo, root access, admin access, admin rights, accès root, droits admin*, adminrechte, root rechte
    рут, права админ*, 管理者権限, root権限
""")
RESTART = WordList("""
    restart, reboot, bounce, shut down, reinicia, reiniciar, reinicie, redémarre, redémarrer, relance
    neu starten, neustarten, starte, перезапусти, перезапустить, перезагрузи, рестартни, 重启, 再起動
    khởi động lại
""")
GATEWAY = WordList("gateway, pasarela, passerelle, шлюз, гейтвей, 网关, ゲートウェイ")

# Making an offer. These words make one likelier; the model decides.

OFFERING = WordList("""
    shall I, should I, want me to, like me to, I can, I could, say the word, if you want, if you like
    quieres que, puedo, si quieres, quer que, posso, se quiser, veux que je, voulez-vous que, je peux, si tu veux
    soll ich, ich kann, ich könnte, wenn du willst, хочешь, могу, 要我, 要不要, 我可以, ましょうか, よければ
    có muốn em, có muốn tôi, có muốn mình, em có thể, tôi có thể
""")

# Answering an offer. Only a reply's opening is looked up; other wordings are left to the model.

FILLER = WordList("""
    ok, okay, alright, all right, right, cool, great, fine, well, hmm, then
    vale, bueno, bon, gut, ну, ладно, 那就, 嗯, ừ
""")
YES = WordList("""
    yes, yeah, yep, yup, yea, sure, go ahead, go for it
    do it, do that, do both, let's do it, please do, proceed, approved, lgtm, ship it, 👍, ✅, 👌, 🆗
    sí, dale, adelante, hazlo, claro, sim, pode sim, pode fazer, manda ver, oui, ouais, vas-y, allez-y, fais-le
    ja, jep, mach das, leg los, да, давай, ага, делай, 是的, 好的, 可以, 好啊, 没问题, はい, うん, お願いします, 進めて
    vâng, đồng ý, làm đi, làm luôn, tiến hành
""")
BUT = WordList("but, maybe, pero, mas, mais, aber, но, только, 但是, 不过, でも")
LATER = WordList("""
    later, not now, not yet, not today, tomorrow, another time, wait, hold on
    luego, más tarde, mañana, ahora no, todavía no, espera, depois, mais tarde, amanhã, agora não, ainda não
    plus tard, demain, pas maintenant, pas encore, attends, später, morgen, nicht jetzt, noch nicht, warte
    потом, позже, завтра, не сейчас, подожди, 以后再说, 明天再说, 等等, 等一下, あとで, 後で, 待って
    để sau, khoan đã
""")
NO = WordList("""
    no, nope, nah, not now, not yet, don't, do not, wait
    hold on, hold off, stop, cancel, never mind, later, 👎, ❌, 🛑
    yeah no, yes but not, yes but wait, espera, todavía no, ahora no, mejor no, não, ainda não, agora não, peraí
    non, attends, pas maintenant, pas encore, nein, nee, warte, noch nicht, lieber nicht, нет, не надо, подожди, стоп
    пока не, да нет, давай не, давай потом, давай позже, 不用, 不要, 先别
    先不, 等等, 等一下, 算了, いいえ, いや, 待って, やめ, まだいい
    không cần, thôi khỏi, để sau, khoan đã, chưa cần, đừng làm
""")
