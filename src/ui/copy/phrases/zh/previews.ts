export const previews = {
  'must begin with /': '必须以 / 开头',
  'The preview is not running. Start it first.': '预览未运行。请先启动。',
  '{0} has no preview command. An owner can set one in Settings.': '{0} 没有预览命令。所有者可以在“设置”中填写。',
  'Over HTTPS, previews need host names of their own. Start the server with --preview-url, such as https://*.preview.example.com.':
    '通过 HTTPS 访问时，预览需要独立的主机名。请用 --preview-url 启动服务器，例如 https://*.preview.example.com。',
};
