"""The kinds of demanding work that a message names. Enough of them in one request make it `xhigh`."""

from cortexd.routing.reading import Reading
from cortexd.routing.terms import Terms

GROUPS = {
    "architecture": Terms("""
        architect*, redesign*, system design, arquitect*, arquitet*, architektur*, архитектур*, 架构, アーキテクチャ
    """),
    "security": Terms("""
        security, auth, authenticat*, oauth, credential*, vulnerab*, permissions, secrets, seguridad, segurança
        sécurité, sicherheit*, безопасност*, уязвимост*, 安全, 漏洞, 权限, セキュリティ, 脆弱性, 認証
    """),
    "destructive": Terms("""
        delete, wipe, purge, destroy, truncate, rollback, roll back
        borra*, apagar, supprim*, lösch*, удали*, 删除, 削除
    """),
    "implementation": Terms("""
        implement*, refactor*, patch, rewrite, implémente*, refator*, реализуй*, рефактор*, 实现, 重构, 実装, リファクタ
    """),
    "configuration": Terms("""
        config*, reconfigur*, settings, konfigur*, настро*, конфиг*, 配置, 設定
    """),
    "debugging": Terms("""
        debug*, fix, troubleshoot*, diagnos*, root cause, depura*, arregla*, corrig*, conserta*, débogu*, beheb*
        исправ*, почини*, отлад*, 修复, 排查, 调试, 修正, 直して, デバッグ
    """),
    "operations": Terms("""
        deploy*, redeploy*, restart, install, upgrade, migrat*, systemd, despliega*, desplegar, reinicia*, déploi*
        redémarr*, neustart*, задепло*, разверни*, перезапус*, 部署, 重启, 迁移, デプロイ, 再起動, 移行
    """),
    "verification": Terms("""
        test, tests, verify, validate, pruebas, verifica*, testes, vérifi*, teste, тест*, 测试, 验证, テスト, 検証
    """),
    "logging": Terms("""
        logging, audit*, telemetry, protokollier*, логирован*, аудит*, 审计, 監査
    """),
}


def matched_groups(reading: Reading) -> tuple[str, ...]:
    return tuple(name for name, terms in GROUPS.items() if reading.folded in terms)
